import { UsageError } from "../../core/errors.ts";
import { clip, count } from "../../core/text.ts";
import type { ConfiguredServer } from "../../host/connections/connections.ts";
import { type Ledger, ledgerOf } from "../../inspect/ledger.ts";
import { type Finding, lint, SEVERITIES } from "../../inspect/lint.ts";
import { type Change, changesSince, writeLock } from "../../inspect/lock.ts";
import { pricesOf } from "../../inspect/prices.ts";
import type { Severity } from "../../inspect/tool-rules.ts";
import type { Setup } from "../../research/setup.ts";
import { EXIT } from "../exit.ts";
import { type HostFlags, serversFor } from "../hosting.ts";
import { isConfigFile, targetsOf, withServers } from "../inspected.ts";
import { note, print, printJson, visibleJson } from "../output.ts";
import { researchSetup } from "../research-setup.ts";

interface InspectFlags extends HostFlags {
  lock?: string | true;
  check?: string | true;
  failOn: Severity | "never";
  all?: boolean;
  compact?: boolean;
  exposeTools?: boolean;
}

const LOCK_FILE = "nova-tools.lock.json";
const LARGEST_SHOWN = 5;
const FINDINGS_SHOWN = 5;

function ledgerText({ servers, tokens }: Ledger, all?: boolean): string {
  const row = (name: string, ...cells: (string | number)[]): string =>
    clip(name, 42).padEnd(42) + cells.map((cell) => cell.toLocaleString("en-US").padStart(9)).join("");
  const sizeRow = (
    name: string,
    definitions: number | "",
    size: Omit<Ledger["servers"][number], "tools" | "definitions">,
  ): string => row(name, definitions, size.characters, size.tokens, `${(size.share * 100).toFixed(1)}%`);
  const rows = servers.flatMap((server) => {
    const tools = server.tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, all ? undefined : LARGEST_SHOWN);
    const rest = server.tools.length > tools.length ? [`  and ${server.tools.length - tools.length} smaller`] : [];
    return [
      sizeRow(server.name, server.definitions, server),
      ...tools.map((tool) => sizeRow(`  ${tool.name}`, "", tool)),
      ...rest,
    ];
  });
  return [
    row("", "tools", "chars", "tokens", "share"),
    ...rows,
    "",
    `Every request carries about ${count(tokens, "token")} of definitions.`,
  ].join("\n");
}

function findingsText(findings: Finding[], all?: boolean): string {
  const groups = [...new Set(findings.map(({ rule }) => rule))].map((rule) => {
    const those = findings.filter((finding) => finding.rule === rule);
    const shown = those.slice(0, all || those[0]?.severity === "error" ? undefined : FINDINGS_SHOWN);
    const lines = shown.map(
      ({ server, tool, message }) => `  ${[server, tool].filter(Boolean).join("__")}: ${message}`,
    );
    const rest = those.length > shown.length ? [`  and ${those.length - shown.length} more (--all)`] : [];
    return [`${those[0]?.severity} ${rule}`, ...lines, ...rest, `  Fix: ${those[0]?.fix}`].join("\n");
  });
  return groups.join("\n\n") || "No findings.";
}

function changesText(changes: Change[]): string {
  const side = (sign: string, value: unknown): string[] =>
    value === undefined ? [] : [visibleJson(value).replace(/^/gm, `  ${sign} `)];
  const lines = changes.flatMap(({ path, before, after }) => [
    `${before === undefined ? "added" : after === undefined ? "removed" : "changed"} ${path}`,
    ...side("-", before),
    ...side("+", after),
  ]);
  return lines.join("\n") || "Nothing has changed since the lock file was written.";
}

function serversOf(words: string[], setup: Setup, flags: InspectFlags): ConfiguredServer[] {
  if (words.length === 0) return serversFor(setup, flags, process.cwd());
  const more = [flags.compact ? "--compact" : [], flags.exposeTools ? "--expose-tools" : []].flat();
  return targetsOf(words, setup, flags, more);
}

export async function run(given: string[], flags: InspectFlags): Promise<number> {
  const config = given.length === 1 ? given.find(isConfigFile) : undefined;
  if (config && flags.config) throw new UsageError("Name one config file: as the target, or with --config.");
  const words = config ? [] : given;
  const setup = await researchSetup({ ...flags, config: config ?? flags.config }, process.cwd(), words.length === 0);

  return withServers(serversOf(words, setup, flags), setup, flags, async ({ servers }) => {
    const failures = servers
      .filter(({ state }) => state === "failed")
      .map(({ name, error }) => ({ server: name, error }));
    const offerings = servers
      .filter(({ state }) => state === "ready")
      .map(({ name, instructions, listed }) => ({ name, instructions, tools: listed }));
    const ledger = ledgerOf(offerings);
    const prices = pricesOf(setup.settings, ledger.tokens);
    const findings = lint(offerings);
    const fileOf = (flag: string | true): string => (flag === true ? LOCK_FILE : flag);
    const changes = flags.check ? changesSince(fileOf(flags.check), offerings) : undefined;

    for (const { server, error } of failures) note(`${server}: ${error}`);
    if (flags.lock && failures.length > 0) note("No lock file was written, as it would lack a server.");
    else if (flags.lock) {
      writeLock(fileOf(flags.lock), offerings);
      note(`Wrote ${fileOf(flags.lock)}`);
    }
    if (flags.json) printJson({ ...ledger, prices, findings, failures, changes });
    else if (offerings.length > 0) {
      const priced = prices.map(
        ({ model, thousandRequestsUsd: usd }) => `  ${usd === null ? "unknown" : `$${usd.toFixed(2)}`} with ${model}`,
      );
      print(
        [
          ledgerText(ledger, flags.all),
          "A thousand requests, without caching:",
          ...priced,
          "",
          findingsText(findings, flags.all),
        ].join("\n"),
      );
      if (changes) print(`\n${changesText(changes)}`);
    }
    const failing = flags.failOn === "never" ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(flags.failOn) + 1);
    return failures.length > 0 || changes?.length || findings.some(({ severity }) => failing.includes(severity))
      ? EXIT.failed
      : EXIT.done;
  });
}
