import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

/** A row that opens. What is inside is made only then. */
export function Disclosure({
  details,
  children,
}: {
  details(): ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{children}</summary>
      {isOpen && <div class="stack tight">{details()}</div>}
    </details>
  );
}
