import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { JsonSchema } from "../../src/core/schema.ts";
import { useTask } from "../hooks/task.ts";
import { Button } from "../parts/button.tsx";
import { Form } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";
import { type Field, fieldsOf, parseJson, shown, valuesOf } from "./fields.ts";

/** It is named by its place, as a name such as `action` or `children` would hide the form's own property. */
function Control({ field: { kind, choices, hint, isRequired }, at }: { field: Field; at: number }): VNode {
  const common = { name: String(at), required: isRequired };
  if (kind === "number") return <input {...common} type="number" step="any" placeholder={hint} />;
  if (kind !== "choice") return <textarea {...common} class={kind} rows={1} placeholder={hint} spellcheck={false} />;
  return (
    <select {...common}>
      <option value="">{hint || "Not set"}</option>
      {choices.map((choice, place) => (
        <option key={place} value={place}>
          {shown(choice)}
        </option>
      ))}
    </select>
  );
}

interface Props {
  schema: JsonSchema;
  onSend(values: unknown): unknown;
  /** The buttons. */
  children: ComponentChildren;
}

export function SchemaForm({ schema, onSend, children }: Props): VNode {
  const fields = fieldsOf(schema);
  const [isRaw, setRaw] = useState(false);
  const { error, run } = useTask();
  const read = (data: FormData): unknown =>
    isRaw ? parseJson("Arguments", String(data.get("json"))) : valuesOf(fields, data);
  return (
    <Form onSend={(data) => run(async () => onSend(read(data)))}>
      <fieldset class="stack" disabled={isRaw} hidden={isRaw}>
        {fields.map((field, at) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: Control is one.
          <label key={field.name} class="field">
            <span>
              <code>{field.name}</code> {field.isRequired && <small>required</small>}
            </span>
            {field.description && <small>{field.description}</small>}
            <Control field={field} at={at} />
          </label>
        ))}
        {fields.length === 0 && <p class="muted">Its schema names no arguments.</p>}
      </fieldset>
      <textarea class="json" name="json" aria-label="Arguments as JSON" hidden={!isRaw} rows={5} defaultValue="{}" />
      <Notice tone="bad">{error}</Notice>
      <div class="row">
        {children}
        <Button look="quiet" onClick={() => setRaw(!isRaw)}>
          {isRaw ? "Use the form" : "Write JSON"}
        </Button>
      </div>
    </Form>
  );
}
