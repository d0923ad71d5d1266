// research.md as data: what `nova research --json` prints, and `.nova/research.json` holds.
import * as z from "zod";
import { FINDINGS_FORMAT } from "../core/research-files.ts";

export { FINDINGS_FILE } from "../core/research-files.ts";

const source = z.object({
  id: z.string(),
  origin: z.string(),
  status: z.enum(["read", "failed"]),
  reason: z.string().optional(),
  /** The stored Markdown, relative to the folder. */
  file: z.string().optional(),
  /** Its number in the source list. */
  number: z.number().optional(),
  title: z.string().optional(),
  snippet: z.boolean().optional(),
});

const quote = z.object({
  text: z.string(),
  /** For code or a table's rows: the fence or the header that the text needs above it, to be shown as Markdown. */
  opener: z.string().optional(),
  source: z.string(),
  link: z.string(),
  /** Such as `p. 3` or `12:05`. A web page has none. */
  place: z.string().optional(),
  /** Where it begins in the stored Markdown. */
  line: z.number(),
  /** The points or questions that it was chosen for. */
  answers: z.array(z.string()),
});

/** A sentence that a model wrote, with the quotes that it rests on. */
const statement = z.object({ text: z.string(), cites: z.array(quote) });

const section = z.object({
  title: z.string(),
  quotes: z.array(quote),
  gaps: z.array(z.string()),
  questions: z.array(z.string()).optional(),
  summary: z.array(statement).optional(),
  disagreements: z.array(statement).optional(),
});

/** A step whose model failed, so that it went by retrieval and rules. */
export interface Fallback {
  step: string;
  reason: string;
  /** The key, the model's name or its address is wrong. */
  needsUser: boolean;
}

export const FINDINGS = {
  ...FINDINGS_FORMAT,
  schema: z.object({ sources: z.array(source), sections: z.array(section) }),
};
export type Findings = z.infer<typeof FINDINGS.schema>;
