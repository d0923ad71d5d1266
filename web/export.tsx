// The script of research.html: the reading half of the Research view, on data that is in the file.
import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { Exported } from "../src/serve/ui/export.ts";
import { Brand } from "./parts/icon.tsx";
import { Tabs } from "./parts/tabs.tsx";
import { Evidence } from "./research/evidence.tsx";
import { Heading } from "./research/heading.tsx";
import { Overview } from "./research/overview.tsx";
import { Reader } from "./research/reader.tsx";
import { SourceList } from "./research/source-list.tsx";

const { dossier, texts }: Exported = JSON.parse(document.getElementById("data")?.textContent ?? "");

async function textOf(id: string): Promise<Exported["texts"][string]> {
  const text = texts[id];
  if (!text) throw new Error("This file holds the text of the quoted sources only.");
  return text;
}

function Page(): VNode {
  const [tab, setTab] = useState("Evidence");
  return (
    <>
      <header class="bar">
        <Brand />
        <span class="muted">Each quote opens its source</span>
      </header>
      <main>
        <Reader dossier={dossier} textOf={textOf} side={<Overview />}>
          <Heading title={dossier.title} dossier={dossier} />
          <Tabs label="Research" names={["Evidence", "Sources"]} current={tab} onChoose={setTab}>
            {tab === "Evidence" ? <Evidence /> : <SourceList dropped={[]} />}
          </Tabs>
        </Reader>
      </main>
    </>
  );
}

render(<Page />, document.getElementById("page") as HTMLElement);
