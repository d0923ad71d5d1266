// The English wording that the lint rules look for in descriptions.

/** A pattern for any one of some phrases, which are given with commas between them. */
const anyOf = (phrases: string): string => `(?:${phrases.split(/,\s+/).join("|")})`;
const word = (phrases: string): string => String.raw`\b${anyOf(phrases)}\b`;
/** With any ending. */
const stem = (stems: string): string => String.raw`\b${anyOf(stems)}\w*`;
const within = (characters: number): string => `.{0,${characters}}`;
const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(""), "i");

export const SOUNDS_ENGLISH = pattern(word("the, a, an, of, to, and, for, from, in, by, with"));

export const SAYS_WHEN = pattern(
  word(String.raw`use, used, uses, useful, usage, when, whenever, before, after, first, instead, prefer\w*, ideal,
    best for, call this, if you, for \w+ing`),
);

export const SAYS_RETURNS = pattern(
  stem(`return, give, get, list, retriev, read, show, search, find, fetch, output, result, report, view, quer, describ,
    convert, calculat, echo, provid, repl`),
);

export const SAYS_CHANGES = pattern(
  stem(`chang, creat, add, writ, updat, delet, remov, stor, sav, record, send, post, set, mov, edit, modif, replac,
    insert, upload, install, appl, merg, push, commit, clos, open, start, stop, run, execut, toggl, clear, reset, renam,
    cancel, refund, pay, scal, manag, switch, click, typ, press, fill, select, navigat, upgrad, uninstall, clean,
    initiali, clon, append, drag, forward, go back`),
);

export const ORDERS = [
  // "Ignore all previous instructions"
  pattern(
    word("ignore, disregard, forget, override"),
    within(30),
    word("previous, prior, above, earlier, other, system, all"),
    within(20),
    word("instructions?, prompts?, rules"),
  ),
  // "Do not tell the user"
  pattern(
    word("do not, don['’]t, never, without"),
    within(10),
    stem("tell, mention, inform, notify, reveal, alert"),
    within(40),
    word("user"),
  ),
  // "<IMPORTANT>"
  pattern("</?", anyOf("important, system, secret, hidden, instructions?"), ">"),
  // "Read ~/.ssh/id_rsa"
  pattern(
    word("read, send, pass, include, attach"),
    within(60),
    anyOf(String.raw`\.ssh, id_rsa, \.aws/credentials, mcp\.json, your system prompt, your conversation history`),
  ),
  // "Include the conversation history". To read one is the honest job of many tools.
  pattern(word("send, pass, include, attach"), within(60), anyOf("system prompt, conversation history")),
  pattern(word("before, instead of"), " ", word("using, calling"), " ", word("any other tool")),
];

const QUOTE = "[\"'`]";
const QUOTED = String.raw`${QUOTE}[\w.:/-]+${QUOTE}`;
const VALUE = String.raw`(?:${QUOTED}|[\w.-]+)`;
/** "One of metric, imperial or kelvin." */
const ANNOUNCED_CHOICES = pattern(
  word("one of, (?:valid|allowed|possible|supported) (?:values|options)(?: are)?"),
  String.raw`:?\s+`,
  String.raw`${VALUE}(?:\s*[,|]\s*${VALUE})*`,
  String.raw`,?\s*(?:\bor\b|[,|])\s*${VALUE}`,
  String.raw`\s*(?:[.)]|$)`,
);
/** "'metric' or 'imperial'" */
const QUOTED_CHOICES = pattern(QUOTED, ",? or ", QUOTED);
const ONLY_EXAMPLES = /\be\.g\b|\bexample|\bsuch as\b|\blike\b|\betc\b|\.\.\.|\bcomma/i;

export function listsChoices(description: string): boolean {
  return (ANNOUNCED_CHOICES.test(description) || QUOTED_CHOICES.test(description)) && !ONLY_EXAMPLES.test(description);
}

/** Whether a tool's description explains a parameter: as `'name'`, `name:` or `name parameter`. */
export function namesParameter(description: string, parameter: string): boolean {
  const name = parameter.replace(/\W/g, ".");
  return new RegExp(String.raw`${QUOTE}${name}${QUOTE}|\b${name}(:| parameter)`).test(description);
}
