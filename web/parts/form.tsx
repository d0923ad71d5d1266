import type { ComponentChildren, VNode } from "preact";

interface Props {
  look?: string;
  onSend(fields: FormData): void;
  children: ComponentChildren;
}

export function Form({ look = "stack", onSend, children }: Props): VNode {
  return (
    <form
      class={look}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(new FormData(event.currentTarget));
      }}
    >
      {children}
    </form>
  );
}
