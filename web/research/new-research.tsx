import type { VNode } from "preact";
import { slug } from "../../src/core/text.ts";
import type { Shelf } from "../../src/serve/ui/desk.ts";
import { api, withQuery } from "../api.ts";
import { useKept } from "../hooks/kept.ts";
import { linkTo } from "../hooks/route.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Form } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";
import { BriefField } from "./brief.tsx";

export function NewResearch({ shelf, onMade }: { shelf: Shelf; onMade(): Promise<void> }): VNode {
  const [text = shelf.template, setText] = useKept<string>("new brief");
  const { error, isBusy, run } = useTask();
  const suggested = slug(/^# (.*)/m.exec(text)?.[1] ?? "") || "research";

  async function make(fields: FormData): Promise<void> {
    const folder = String(fields.get("folder")).trim() || suggested;
    const made = await api<{ folder: string }>(withQuery("research/brief", { folder }), { text, isNew: true });
    setText(undefined);
    location.hash = linkTo("research", { folder: made.folder });
    await onMade();
  }
  return (
    <div class="column alone">
      <header class="heading">
        <h1>Start with a brief</h1>
        <p class="muted">Nova reads every source that it names, and finds exact quotes for each part of the outline.</p>
      </header>
      <Form onSend={(fields) => run(() => make(fields))}>
        <BriefField text={text} change={setText} />
        <label class="field">
          <b>Folder</b>
          <small>
            It is made inside <b>{shelf.root}</b>, and holds the files that the brief names. For <b>{shelf.root}</b>{" "}
            itself, write <code>./</code>
          </small>
          <input name="folder" placeholder={suggested} autocomplete="off" />
        </label>
        <Notice tone="bad">{error}</Notice>
        <div class="row">
          <Button look="primary" isOff={isBusy}>
            Save the brief
          </Button>
          {shelf.folders.length > 0 && (
            <a class="button quiet" href={linkTo("research")}>
              Cancel
            </a>
          )}
        </div>
      </Form>
    </div>
  );
}
