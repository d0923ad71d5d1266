import type { Rolldown } from "tsdown";

const EMPTY = "\0builtin:none";

/** What a library imports at once, for a feature that Nova leaves off. */
const UNUSED = [
  // With it comes the network stack. It serves a kind of subcommand that Nova has none of.
  { id: "node:child_process", by: /[/\\]commander[/\\]/ },
  // For the SDK's option `openTelemetry`. Nova makes its own spans, and loads nothing for them until asked.
  { id: "@opentelemetry/api", by: /[/\\]@modelcontextprotocol[/\\]/ },
];

/** Gives those libraries an empty module instead. */
export function unusedImports(): Rolldown.Plugin {
  return {
    name: "unused-imports",
    resolveId: {
      order: "pre",
      handler: (id, importer = "") => (UNUSED.some((one) => one.id === id && one.by.test(importer)) ? EMPTY : null),
    },
    load: (id) => (id === EMPTY ? "module.exports = {};" : null),
  };
}
