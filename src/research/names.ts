export const BRIEF_FILE = "article_guideline.md";
export const RESULT_FILE = "research.md";
export const STATE_FOLDER = ".nova";

export const MINIMAL_BRIEF = `# How language models use tools

## Outline
1. How a model asks for a tool call
2. What happens when a call fails

## Sources
- https://en.wikipedia.org/wiki/Model_Context_Protocol
- "notes.md"`;
