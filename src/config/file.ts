import path from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { messageOf, UsageError } from "../core/errors.ts";
import { serversOfHost } from "./host-files.ts";
import { type Config, configSchema } from "./schema.ts";

/** Other hosts have settings of these names too, which mean nothing to Nova. */
const SHARED_NAMES = new Set(["$schema", "mcpServers", "model", "models", "search"]);

const OTHER_FORMATS = /\.(toml|ya?ml)$/i;

/** JSON that may hold comments and trailing commas. */
export function parseJson(file: string, text: string): unknown {
  const errors: ParseError[] = [];
  const data = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return data ?? {};
  const { offset, error } = errors[0];
  const line = text.slice(0, offset).split("\n").length;
  const hint = /[“”‘’']/.test(text.charAt(offset)) ? ' JSON needs straight double quotes (").' : "";
  throw new UsageError(`${file}:${line}: not valid JSON (${printParseErrorCode(error)}).${hint}`);
}

async function parseAny(file: string, text: string): Promise<unknown> {
  if (!OTHER_FORMATS.test(file)) return parseJson(file, text);
  try {
    return /toml$/i.test(file) ? (await import("smol-toml")).parse(text) : ((await import("yaml")).parse(text) ?? {});
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}

/** Parses a `nova.json`, or another host's file, of which only the servers are taken. */
export async function parseConfig(file: string, text: string, cwd: string): Promise<Config> {
  const data = await parseAny(file, text);
  // The `model` of Codex or Continue is not one of Nova's, though the file may hold nothing else.
  if (OTHER_FORMATS.test(file) && !/nova/i.test(path.basename(file))) return { mcpServers: serversOfHost(data, cwd) };
  const result = configSchema.safeParse(data);
  if (result.success) return result.data;

  const isNovas =
    /nova/i.test(path.basename(file)) ||
    Object.keys(data ?? {}).some((key) => key in configSchema.shape && !SHARED_NAMES.has(key));
  const mcpServers = isNovas ? undefined : serversOfHost(data, cwd);
  if (mcpServers) return { mcpServers };
  const faults = result.error.issues.map((issue) =>
    [file, issue.path.join("."), issue.message].filter(Boolean).join(": "),
  );
  throw new UsageError(faults.join("\n"));
}
