import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { UsageError } from "../core/errors.ts";
import { type Config, configSchema } from "./schema.ts";

/** Parses the text of a `nova.json`, which may hold comments and trailing commas. */
export function parseConfig(file: string, text: string): Config {
  const errors: ParseError[] = [];
  const data = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const { offset, error } = errors[0];
    const line = text.slice(0, offset).split("\n").length;
    const hint = /[“”‘’']/.test(text.charAt(offset)) ? ' JSON needs straight double quotes (").' : "";
    throw new UsageError(`${file}:${line}: not valid JSON (${printParseErrorCode(error)}).${hint}`);
  }
  const result = configSchema.safeParse(data ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) =>
    [file, issue.path.join("."), issue.message].filter(Boolean).join(": "),
  );
  throw new UsageError(faults.join("\n"));
}
