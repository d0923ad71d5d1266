// Escapes only what a Markdown parser would otherwise take for markup, as the text is later quoted to people.

const SPECIAL = /\\(?=[!-/:-@[-`{-~\s]|$)|\*+|_+|`+|~+|[[\]<]|&(?=#?\w{0,32}(?:;|$))/g;
const PAIRED_BRACKETS = /^[^[\]]*(?:\[[^[\]]*\][^[\]]*){0,9}$/;
const WORD = /[\p{L}\p{N}]/u;
const BLOCK_START = /^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|[-*_=:| ]+$|~~~|```+[^`]*$|\[(?=(?:\\.|[^[\]\\]){0,999}\]:))/;

/** What else is in a paragraph decides whether a character could pair up with another. */
export interface Surroundings {
  stars: boolean;
  underscores: boolean;
  backticks: boolean;
  tildes: boolean;
  angles: boolean;
  entities: boolean;
}

export const UNKNOWN_SURROUNDINGS: Surroundings = {
  stars: true,
  underscores: true,
  backticks: true,
  tildes: true,
  angles: true,
  entities: true,
};

/** `whole` is a paragraph's text, with the markup that will be written in it. */
export function surroundingsOf(whole: string): Surroundings {
  return {
    stars: /\*[^*]+\*/.test(whole),
    underscores: whole.includes("_") && /(?<![\p{L}\p{N}_])_/u.test(whole) && /_(?![\p{L}\p{N}_])/u.test(whole),
    backticks: /`[^`]+`/.test(whole),
    tildes: /~[^~]+~/.test(whole) && /~\W{0,8}~/.test(whole),
    angles: whole.includes(">"),
    entities: /&[#\w*~ ]{1,40};/.test(whole),
  };
}

export function escapeText(text: string, around: Surroundings, inLink: boolean): string {
  if (text.search(SPECIAL) < 0) return text;
  const brackets = inLink && (text.includes("](") || !PAIRED_BRACKETS.test(text));
  return text.replace(SPECIAL, (found: string, index: number) => {
    const before = text[index - 1] ?? "";
    const after = text[index + found.length] ?? "";
    // A space at the edge of a run may be moved outside its emphasis, and then protects nothing.
    const isSpaced = before === " " && after === " " && index > 1 && index + found.length < text.length - 1;
    let matters = true;
    if (found[0] === "\\") matters = after !== " " || index === text.length - 2;
    else if (found[0] === "*") matters = around.stars && !isSpaced;
    else if (found[0] === "_") matters = around.underscores && !isSpaced && !(WORD.test(before) && WORD.test(after));
    else if (found[0] === "`") matters = around.backticks;
    else if (found[0] === "~") matters = around.tildes && (found.length > 1 || !before || !after);
    else if (found === "[") matters = brackets || (after === "^" && /^\[\^\w+\]/.test(text.slice(index, index + 20)));
    else if (found === "]") matters = brackets || after === "(";
    else if (found === "&") matters = around.entities;
    else if (found === "<") matters = around.angles && /^[^\s=]?$/.test(after);
    return matters ? found.replace(/./g, "\\$&") : found;
  });
}

/** Keeps a line of a paragraph from starting a heading, list, quote, rule, fence, definition or HTML block. */
export function escapeLineStart(line: string): string {
  if (BLOCK_START.test(line) || /^<[a-z/!?]/i.test(line)) return `\\${line}`;
  return line.replace(/^(\d{1,9})([.)])(?= |$)/, "$1\\$2");
}

/** A run of backticks that is longer than any in the code. */
function fenceFor(code: string): string {
  let length = 1;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

export function codeSpan(code: string): string {
  const fence = fenceFor(code);
  const padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return fence + padding + code + padding + fence;
}
