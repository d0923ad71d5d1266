import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Hit } from "../../src/serve/ui/finder.ts";
import { api, withQuery } from "../api.ts";
import { count } from "../format.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Empty } from "../parts/empty.tsx";
import { Form } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";
import { PassageCard } from "./passage-card.tsx";
import { useReading } from "./reading.ts";

export function Find({ folder }: { folder: string }): VNode {
  const { result, error, isBusy, run } = useTask<Hit[]>();
  const { sources } = useReading();
  const hits = result?.filter(({ source }) => sources.has(source));
  const path = withQuery("research/find", { folder });
  // The sources are indexed while the user types. If that fails, so does the search, which says why.
  useEffect(() => void api(path, { query: "" }).catch(() => {}), []);
  const find = (fields: FormData): unknown => run(() => api(path, { query: fields.get("query") }));
  return (
    <>
      <Form look="row unbroken" onSend={find}>
        <input type="search" name="query" required aria-label="Words to find" placeholder="Search all sources" />
        <Button icon={isBusy ? "spinner" : "search"}>Search</Button>
      </Form>
      <Notice tone="bad">{error}</Notice>
      <p class="muted" role="status">
        {hits
          ? `${count(hits.length, "passage")}${hits.length > 1 ? ", best first" : ""}`
          : "This searches the stored texts, and sends nothing out. Put a phrase in quotation marks to find it exactly."}
      </p>
      {hits?.length === 0 && (
        <Empty icon="search" title="No source has these words">
          Try fewer words, or other ones.
        </Empty>
      )}
      {hits?.map((hit, at) => (
        <PassageCard key={at} passage={hit} />
      ))}
    </>
  );
}
