import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { BRIEF_FILE } from "../../src/core/research-files.ts";
import type { Saved } from "../../src/serve/ui/briefs.ts";
import type { Desk } from "../../src/serve/ui/desk.ts";
import { api, withQuery } from "../api.ts";
import { useKept } from "../hooks/kept.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Form } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";

export interface Editing {
  text: string;
  isChanged: boolean;
  /** Where the brief on disk was copied to, because it had changed under the edit. */
  copy?: string;
  error?: string;
  change(text: string): void;
  /** Says whether the brief on disk is now the one shown. */
  save(): Promise<boolean>;
}

export function useEditing(folder: string, { id, brief }: Desk, onSaved: () => Promise<void>): Editing {
  const [edit, setEdit] = useKept<{ text: string; base: string }>(`brief ${id}`);
  const { result, error, run } = useTask<Saved>();
  const typed = useRef(edit?.text ?? "");

  function change(text: string): void {
    typed.current = text;
    setEdit(text === brief.text ? undefined : { text, base: edit?.base ?? brief.hash });
  }

  async function save(): Promise<boolean> {
    let isSaved = !edit;
    if (edit)
      await run(async () => {
        const saved = await api<Saved>(withQuery("research/brief", { folder }), edit);
        await onSaved();
        // What was typed meanwhile is an edit of the text just saved.
        setEdit(typed.current === edit.text ? undefined : { text: typed.current, base: saved.hash });
        isSaved = true;
        return saved;
      });
    return isSaved;
  }
  return {
    text: edit?.text ?? brief.text,
    isChanged: Boolean(edit),
    copy: result?.copy,
    error,
    change,
    save,
  };
}

export function BriefField({ text, change }: Pick<Editing, "text" | "change">): VNode {
  return (
    <label class="field">
      <b>
        <code>{BRIEF_FILE}</code>
      </b>
      <small>Markdown: a title, an outline, and the links and files to read.</small>
      <textarea
        class="brief"
        required
        spellcheck={false}
        value={text}
        onInput={(event) => change(event.currentTarget.value)}
      />
    </label>
  );
}

export function BriefEditor({ editing }: { editing: Editing }): VNode {
  return (
    <Form onSend={editing.save}>
      <BriefField {...editing} />
      <div class="row">
        <Button isOff={!editing.isChanged}>Save</Button>
        <small role="status">{editing.isChanged ? "Not saved yet. A run saves it first." : "Saved"}</small>
      </div>
    </Form>
  );
}

export function SavingNotices({ editing: { error, copy } }: { editing: Editing }): VNode {
  return (
    <>
      <Notice tone="bad">{error}</Notice>
      <Notice tone="warn">
        {copy && `The brief changed on disk while you edited it. That version is kept as ${copy}.`}
      </Notice>
    </>
  );
}
