// The terminal's side of models: offering one, and showing what a run cost.
import type { Settings } from "../config/settings.ts";
import type { Usage } from "../models/meter.ts";
import { checkModels, modelOnOffer } from "../models/providers.ts";
import { isInteractive, note } from "./output.ts";

/** With no model named, offers the one whose key is set, once. Then checks that those named can be used. */
export async function settleModel(settings: Settings, { quietly = false } = {}): Promise<void> {
  const offer = modelOnOffer(settings);
  const isUnsettled = !settings.model && Object.keys(settings.models ?? {}).length === 0;
  if (isUnsettled && offer && isInteractive()) {
    const [{ confirm }, { saveSetting }] = await Promise.all([import("./questions.ts"), import("../config/save.ts")]);
    const agreed = await confirm(
      `A key is set for ${offer}. Use it? It would be sent your text and passages of your sources, and costs money.`,
    );
    settings.model = agreed ? offer : "none";
    note(`Saved "model": "${settings.model}" in ${saveSetting(settings.places, "model", settings.model)}`);
  } else if (isUnsettled && !quietly) {
    note(`Working without a model. To use one: --model ${offer ?? "PROVIDER:NAME"}, or NOVA_MODEL.`);
  }
  checkModels(settings);
}

export function usageTable(usage: Usage): string {
  const rows = [...usage.steps, { ...usage, step: "total", service: "" }].map((row) => [
    `${row.step} ${row.service && `(${row.service})`}`,
    ...[row.calls, row.inputTokens, row.outputTokens].map((number) => number.toLocaleString("en-US")),
    row.costUsd === null ? "unknown" : `$${row.costUsd.toFixed(4)}`,
  ]);
  const width = Math.max(...rows.map(([name = ""]) => name.length));
  return [["", "calls", "tokens in", "out", "cost"], ...rows]
    .map(([name = "", ...cells]) => `  ${name.padEnd(width)}${cells.map((cell) => cell.padStart(10)).join("")}`)
    .join("\n");
}
