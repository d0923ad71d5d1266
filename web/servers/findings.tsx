import type { VNode } from "preact";
import type { Finding } from "../../src/inspect/lint.ts";
import { Empty } from "../parts/empty.tsx";
import { Few } from "../parts/few.tsx";

const TONES = { error: "bad", warning: "warn", info: "plain" };

/** One rule, with its fix, and each tool that breaks it. */
function Rule({ rule: { rule, severity, fix }, findings }: { rule: Finding; findings: Finding[] }): VNode {
  return (
    <section class="card padded stack tight">
      <h2 class="row">
        <span class={`badge ${TONES[severity]}`}>{severity}</span> {rule}
      </h2>
      <p class="muted">{fix}</p>
      <Few most={4} look="stack tight">
        {findings.map(({ server, tool, message }, at) => (
          <li key={at} class="named">
            <code>{tool ? `${server}__${tool}` : server}</code> <small>{message}</small>
          </li>
        ))}
      </Few>
    </section>
  );
}

export function Findings({ findings }: { findings: Finding[] }): VNode {
  const rules = new Map(findings.map((finding) => [finding.rule, finding]));
  return (
    <>
      {[...rules].map(([name, rule]) => (
        <Rule key={name} rule={rule} findings={findings.filter((one) => one.rule === name)} />
      ))}
      {findings.length === 0 && (
        <Empty icon="check" title="No findings">
          The lint of <code>nova inspect</code> finds nothing wrong with the tools that are on.
        </Empty>
      )}
    </>
  );
}
