export { BRIEF_FILE, RESULT_FILE, STATE_FOLDER } from "../core/research-files.ts";

/** Tells `nova verify` that a file has research.md's layout, and which version of it. */
export const REPORT_MARK = "<!-- nova research, format 1 -->";

export const MINIMAL_BRIEF = `# How language models use tools

## Outline
1. How a model asks for a tool call
2. What happens when a call fails

## Sources
- https://en.wikipedia.org/wiki/Model_Context_Protocol
- "notes.md"`;
