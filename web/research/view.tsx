import type { VNode } from "preact";
import type { Desk, Shelf } from "../../src/serve/ui/desk.ts";
import { api, withQuery } from "../api.ts";
import { useLoad } from "../hooks/load.ts";
import { Unloaded } from "../parts/empty.tsx";
import { FolderPicker } from "./controls.tsx";
import { NewResearch } from "./new-research.tsx";
import { Workbench } from "./workbench.tsx";

/** The folder is watched, since a terminal or an MCP host may be working in it too. */
function Folder({ folder, shelf }: { folder: string; shelf: Shelf }): VNode {
  async function load(last?: Desk): Promise<Desk | undefined> {
    return (await api<Desk | null>(withQuery("research/desk", { folder, since: last?.stamp }))) ?? last;
  }
  const { value: desk, error, reload } = useLoad<Desk | undefined>(load, [], 1500);
  if (!desk)
    return (
      <div class="column">
        {error && <FolderPicker folder={folder} shelf={shelf} />}
        <Unloaded error={error} />
      </div>
    );
  return <Workbench folder={folder} shelf={shelf} desk={desk} error={error} reload={reload} />;
}

export function ResearchView({ folder: chosen, isNew }: { folder?: string; isNew: boolean }): VNode {
  const { value: shelf, error, reload } = useLoad(() => api<Shelf>("research/shelf"), []);
  if (!shelf) return <Unloaded error={error} />;
  const folder = chosen ?? shelf.folders[0];
  if (isNew || folder === undefined) return <NewResearch shelf={shelf} onMade={reload} />;
  return <Folder key={folder} folder={folder} shelf={shelf} />;
}
