import type { VNode } from "preact";

/** A few large numbers, each over its name. */
export function Figures({ of }: { of: Record<string, string> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
