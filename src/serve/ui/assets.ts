import { readFileSync } from "node:fs";

/** What the build makes of `web/`. `export.js` is the part of the page that needs no server. */
export function asset(name: "app.js" | "export.js" | "style.css"): string {
  return readFileSync(new URL(`web/${name}`, import.meta.resolve("nova-agent")), "utf8");
}

/** Nothing loads, is sent or becomes markup, beyond what a page's own directives add. */
export function contentPolicy(...own: string[]): string {
  const strict = "default-src 'none'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'";
  return [strict, "require-trusted-types-for 'script'", ...own].join("; ");
}

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#4f5bd5" d="M12 1c1 7 4 10 11 11-7 1-10 4-11 11-1-7-4-10-11-11 7-1 10-4 11-11"/></svg>',
);

/** Both arguments are HTML. */
export function page(head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:image/svg+xml,${ICON}">
${head}
<body>
<div id="page"><noscript>This page needs JavaScript.</noscript></div>
${body}
</body>
</html>
`;
}
