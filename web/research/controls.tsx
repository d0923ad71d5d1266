import type { VNode } from "preact";
import { PAGE_FILE } from "../../src/core/research-files.ts";
import type { Shelf } from "../../src/serve/ui/desk.ts";
import type { Provider } from "../../src/sources/search/providers.ts";
import { api, withQuery } from "../api.ts";
import { linkTo } from "../hooks/route.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { type Actions, PROVIDER_NAMES } from "./reading.ts";

export function FolderPicker({ folder, shelf }: { folder: string; shelf: Shelf }): VNode {
  return (
    <div class="row unbroken folders">
      <select
        aria-label="Research folder"
        value={folder}
        onChange={(event) => location.assign(linkTo("research", { folder: event.currentTarget.value }))}
      >
        {[...new Set([...shelf.folders, folder])].map((one) => (
          <option key={one} value={one}>
            {one === "." ? shelf.root : one}
          </option>
        ))}
      </select>
      <a class="button small quiet" href={linkTo("research", { new: "" })}>
        <Icon name="plus" /> New brief
      </a>
    </div>
  );
}

async function download(folder: string): Promise<void> {
  const html = await api<string>(withQuery("research/export", { folder }));
  const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: PAGE_FILE }).click();
  URL.revokeObjectURL(href);
}

interface Props {
  folder: string;
  shelf: Shelf;
  actions: Actions;
  hasFindings: boolean;
  onChoose(provider: Provider | "none"): void;
  onRun(): void;
}

export function Controls({ folder, shelf, actions: { isBusy, provider }, hasFindings, onChoose, onRun }: Props): VNode {
  const { error, run } = useTask();
  const stop = (): unknown => run(() => api(withQuery("research/stop", { folder }), {}));
  return (
    <>
      <div class="row controls">
        <Button look={isBusy ? undefined : "primary"} icon={isBusy ? "stop" : "play"} onClick={isBusy ? stop : onRun}>
          {isBusy ? "Stop" : "Run research"}
        </Button>
        <select
          aria-label="Search provider"
          value={provider ?? "none"}
          onChange={(event) => onChoose(event.currentTarget.value as Provider | "none")}
        >
          <option value="none">No web search</option>
          {shelf.providers.map((one) => (
            <option key={one} value={one}>
              Search {PROVIDER_NAMES[one]}
            </option>
          ))}
        </select>
        {hasFindings && (
          <Button icon="download" onClick={() => run(() => download(folder))}>
            Export
          </Button>
        )}
        {shelf.model && <small>with {shelf.model}</small>}
      </div>
      <Notice tone="bad">{error}</Notice>
    </>
  );
}
