import type { VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

const LOOKS = {
  queued: ["clock", "plain"],
  running: ["spinner", "info"],
  started: ["spinner", "info"],
  paused: ["pause", "warn"],
  done: ["check", "good"],
  unchanged: ["check", "plain"],
  skipped: ["dash", "plain"],
  cancelled: ["dash", "plain"],
  interrupted: ["alert", "warn"],
  denied: ["close", "bad"],
  failed: ["close", "bad"],
} satisfies Record<string, [IconName, string]>;

export type Standing = keyof typeof LOOKS;

export function Status({ status }: { status: Standing }): VNode {
  const [icon, tone] = LOOKS[status];
  return (
    <span class={`status ${tone}`} role="img" aria-label={status} title={status}>
      <Icon name={icon} />
    </span>
  );
}

export function StatusBadge({ status }: { status: Standing }): VNode {
  return <span class={`badge ${LOOKS[status][1]}`}>{status}</span>;
}
