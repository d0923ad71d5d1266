// A record of what servers told the model, so that a later change shows.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import { readIfThere, readStoredIfSound, writeStored } from "../core/stored.ts";
import type { Offering } from "./ledger.ts";

/** Strict, because a host's config has `servers` too, and must never be taken for a lock file. */
const FORMAT = {
  version: 1,
  schema: z.object({
    version: z.number(),
    servers: z.record(z.string(), z.looseObject({ tools: z.record(z.string(), z.unknown()) })),
  }),
};

export interface Change {
  /** Such as `tickets.tools.get_ticket.description`. */
  path: string;
  /** Absent for what is new. */
  before?: unknown;
  /** Absent for what has gone. */
  after?: unknown;
}

/** By name and in order of name, so that a server that only reorders its tools has not changed. */
function recordOf(offerings: Offering[]): Record<string, unknown> {
  const servers = offerings.map(({ name, instructions, tools }) => {
    const entries = tools.map(
      ({ name: tool, title, description, inputSchema, outputSchema, annotations }) =>
        [tool, { title, description, inputSchema, outputSchema, annotations }] as const,
    );
    return [name, { instructions, tools: Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) }];
  });
  return JSON.parse(JSON.stringify(Object.fromEntries(servers)));
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function differences(before: unknown, after: unknown, path: string[]): Change[] {
  if (!isObject(before) || !isObject(after))
    return isDeepStrictEqual(before, after) ? [] : [{ path: path.join("."), before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differences(before[key], after[key], [...path, key]),
  );
}

function readLock(file: string): z.infer<typeof FORMAT.schema> | undefined {
  const lock = readStoredIfSound(file, FORMAT);
  if (lock || readIfThere(file) === undefined) return lock;
  throw new UsageError(
    `${file} is no lock file, or a damaged one, and was left as it is. To inspect it as a config, name it before --lock or --check.`,
  );
}

export function writeLock(file: string, offerings: Offering[]): void {
  // This refuses to write over a file that is no lock file.
  readLock(file);
  writeStored<object>(file, FORMAT, { servers: recordOf(offerings) });
}

export function changesSince(file: string, offerings: Offering[]): Change[] {
  const lock = readLock(file);
  if (!lock) throw new UsageError(`${file}: no such lock file. Write one with --lock.`);
  return differences(lock.servers, recordOf(offerings), []);
}
