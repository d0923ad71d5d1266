import ignore from "ignore";

/** A filter is a file, a folder, or a pattern as in `.gitignore`: `billing`, `billing/*.md`, `*.pdf`. */
export function pathTest(filter: string): (path: string) => boolean {
  const wanted = filter
    .normalize()
    .replaceAll("\\", "/")
    .replace(/^(?:\.?\/|\.$)+|\/+$/g, "");
  const pattern = /[*?]/.test(wanted) ? ignore({ allowRelativePaths: true }).add(wanted) : undefined;
  return (path) =>
    wanted === "" || `${path.normalize()}/`.startsWith(`${wanted}/`) || Boolean(pattern?.ignores(path.normalize()));
}
