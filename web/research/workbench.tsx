// One research folder: its controls, its tabs, and the run that is under way in it.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action } from "../../src/serve/ui/actions.ts";
import type { Desk, Shelf } from "../../src/serve/ui/desk.ts";
import type { Dossier, SourceText } from "../../src/serve/ui/dossier.ts";
import type { Provider } from "../../src/sources/search/providers.ts";
import { api, withQuery } from "../api.ts";
import { useEvents } from "../hooks/events.ts";
import { useKept } from "../hooks/kept.ts";
import { Empty } from "../parts/empty.tsx";
import { Notice } from "../parts/notice.tsx";
import { Lasting, Tabs, Tally } from "../parts/tabs.tsx";
import { Activity } from "./activity.tsx";
import { BriefEditor, SavingNotices, useEditing } from "./brief.tsx";
import { Controls, FolderPicker } from "./controls.tsx";
import { Evidence } from "./evidence.tsx";
import { Find } from "./find.tsx";
import { Heading } from "./heading.tsx";
import { Overview } from "./overview.tsx";
import { Reader } from "./reader.tsx";
import type { Actions } from "./reading.ts";
import { SourceList } from "./source-list.tsx";
import { Verify } from "./verify.tsx";

const TABS = ["Evidence", "Sources", "Search", "Verify", "Brief"];
const NOTHING: Dossier = { title: "", sources: [], sections: [], rounds: [] };

interface Props {
  folder: string;
  shelf: Shelf;
  desk: Desk;
  error?: string;
  reload(): Promise<void>;
}

export function Workbench({ folder, shelf, desk, error, reload }: Props): VNode {
  const { dossier } = desk;
  const [chosenTab, setTab] = useState("Evidence");
  const tab = dossier ? chosenTab : "Brief";
  const [choice = shelf.provider, setChoice] = useKept<Provider | "none">(`provider ${desk.id}`);
  const provider = shelf.providers.find((one) => one === choice);
  const editing = useEditing(folder, desk, reload);
  const run = useEvents(withQuery("research/run", { folder }));

  async function start(action: Action): Promise<void> {
    if (action.action === "research" && !(await editing.save())) return;
    await run.start(action);
    await reload();
  }
  useEffect(() => {
    if (desk.isRunning && !run.isRunning) void start({ action: "follow" });
  }, [desk.isRunning]);

  const actions: Actions = {
    isBusy: run.isRunning,
    providers: shelf.providers,
    provider,
    search(query, search) {
      setChoice(search);
      void start({ action: "search", query, search });
    },
    retry: () => start({ action: "retry", search: provider }),
    drop: (source) => start({ action: "drop", source, search: provider }),
    restore: (source) => start({ action: "restore", source, search: provider }),
  };
  const textOf = (id: string): Promise<SourceText> => api(withQuery("research/source", { folder, id }));
  const hasRun = run.isRunning || run.events.length > 0 || Boolean(run.error);
  const side = (
    <>
      {hasRun && <Activity run={run} stages={shelf.stages} />}
      {dossier && !run.isRunning && <Overview />}
      {!dossier && !hasRun && (
        <Empty icon="play" title="Ready to run">
          Run the research, and its sources and search rounds arrive here.
        </Empty>
      )}
    </>
  );
  const failed = dossier?.sources.filter(({ status }) => status === "failed").length ?? 0;
  const extras = {
    Sources: <Tally of={failed} tone="bad" says="failed" />,
    Brief: editing.isChanged && <span class="badge plain">edited</span>,
  };

  return (
    <Reader dossier={dossier ?? NOTHING} actions={actions} textOf={textOf} side={side}>
      <FolderPicker folder={folder} shelf={shelf} />
      <Heading title={desk.title} dossier={dossier}>
        <Controls
          folder={folder}
          shelf={shelf}
          actions={actions}
          hasFindings={Boolean(dossier)}
          onChoose={setChoice}
          onRun={() => start({ action: "research", search: provider })}
        />
      </Heading>
      <Notice tone="bad">{error}</Notice>
      <SavingNotices editing={editing} />
      <Tabs label="Research" names={dossier ? TABS : ["Brief"]} current={tab} extras={extras} onChoose={setTab}>
        {tab === "Evidence" && <Evidence />}
        {tab === "Sources" && <SourceList dropped={desk.dropped} />}
        <Lasting isShown={tab === "Search"}>
          <Find folder={folder} />
        </Lasting>
        <Lasting isShown={tab === "Verify"}>
          <Verify folder={folder} desk={desk} />
        </Lasting>
        {tab === "Brief" && <BriefEditor editing={editing} />}
      </Tabs>
    </Reader>
  );
}
