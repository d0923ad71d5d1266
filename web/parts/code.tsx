import type { ComponentChildren, VNode } from "preact";
import { visibleJson } from "../../src/core/text.ts";

export function Code({ children }: { children: ComponentChildren }): VNode {
  return <pre class="code">{children}</pre>;
}

/** Invisible characters are written out, so that what is approved is what was seen. */
export function Json({ value }: { value: unknown }): VNode {
  return <Code>{visibleJson(value)}</Code>;
}
