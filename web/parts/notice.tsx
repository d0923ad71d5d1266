import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.tsx";

const ICONS = { good: "check", info: "info", warn: "alert", bad: "alert" } as const;

export type Tone = keyof typeof ICONS;

/** Shows nothing if there is nothing to say. */
export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}
