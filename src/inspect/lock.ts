// A record of what servers told the model, so that a later change shows.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { UsageError } from "../core/errors.ts";
import { readStored, writeStored } from "../core/stored.ts";
import type { Offering } from "./ledger.ts";

const FORMAT = { version: 1, schema: z.object({ servers: z.record(z.string(), z.unknown()) }) };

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

export function writeLock(file: string, offerings: Offering[]): void {
  // This refuses to write over a file that is no lock file.
  readStored(file, FORMAT);
  writeStored(file, FORMAT, { servers: recordOf(offerings) });
}

export function changesSince(file: string, offerings: Offering[]): Change[] {
  const lock = readStored(file, FORMAT);
  if (!lock) throw new UsageError(`${file}: no such lock file. Write one with --lock.`);
  return differences(lock.servers, recordOf(offerings), []);
}
