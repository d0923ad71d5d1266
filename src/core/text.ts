export function sha256(text: string): string {
  // Taken on first use, as nearly every command imports this file and few hash anything as they start.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** At most `length` characters, ending in an ellipsis where some were cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$|\s+$/, "")}…`;
}

/** `1 source`, `2 sources`. */
export function count(n: number, one: string, many = `${one}s`): string {
  // The first call of toLocaleString costs 10 ms.
  return `${n < 1000 ? n : n.toLocaleString("en-US")} ${n === 1 ? one : many}`;
}

/** Lower-case words joined by hyphens, in any script. Safe as a file name, but may be empty. */
export function slug(text: string, length = 60): string {
  const words =
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const joined = words.join("-");
  return joined.length <= length ? joined : [...joined].slice(0, length).join("").replace(/-$/, "");
}

/** Control and invisible characters are escaped rather than dropped, so the text stays exact and all of it shows. */
export function visibleText(text: string): string {
  const escaped = (character: string): string =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return text.replace(/[^\P{Cc}\n]|\p{Cf}/gu, escaped);
}

export function visibleJson(value: unknown): string {
  return visibleText(JSON.stringify(value ?? null, null, 2));
}

/** Where an editor has curled the quotes around a value, the parser takes them for a part of it. */
export function withoutSmartQuotes(value: string): string {
  return value.replace(/^“([^“”]*)”$|^‘([^‘]*)’$/, "$1$2");
}

export function notUtf8(file: string): string {
  return `${file}: not UTF-8. Save it again as UTF-8; Windows PowerShell's > writes UTF-16.`;
}
