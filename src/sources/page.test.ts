import { describe, expect, test } from "vitest";
import { page, redirect, startSite } from "../../test/support/site.ts";
import { testSources } from "../../test/support/sources.ts";

const TEXT = "A kettle brings a litre of water to the boil in about three minutes, and then switches itself off.";
const KETTLES = page("Kettles", TEXT);
const SHELL = '<!doctype html><html><body><div id="root"></div><script src="/app.js"></script></body></html>';

async function open(routes, settings = {}) {
  const site = await startSite(routes);
  const sources = testSources({ allowHosts: [site.host], ...settings });
  return { site, sources, read: (path, options) => sources.document(site.url + path, options) };
}

test("a page keeps the address asked for and the one reached, and can be revalidated", async () => {
  const { site, sources, read } = await open({
    "/old": redirect("/new"),
    "/new": { body: KETTLES, headers: { etag: '"1"' } },
  });
  const document = await read("/old#part");
  expect(document).toMatchObject({
    kind: "page",
    title: "Kettles",
    origin: `${site.url}/old#part`,
    url: `${site.url}/new`,
  });
  expect(await sources.read(document.origin, { validators: document.validators })).toBe("unchanged");
  expect((await read("/old", { validators: { etag: '"0"' } })).hash).toBe(document.hash);
});

test("Markdown is taken where the site offers it", async () => {
  const either = ({ headers }) =>
    headers.accept.startsWith("text/markdown")
      ? { type: "text/markdown", body: "# Kettles\n\n*As written.*" }
      : KETTLES;
  expect((await (await open({ "/": either })).read("/")).markdown).toBe("# Kettles\n\n*As written.*");
});

test("the header's charset and the offered file name reach the reader", async () => {
  const { read } = await open({
    "/latin": { type: "text/plain; charset=windows-1252", body: Buffer.from([0x93, 0x63, 0x61, 0x66, 0xe9, 0x94]) },
    "/get": {
      type: "application/octet-stream",
      headers: { "content-disposition": 'attachment; filename="a.py"' },
      body: "x = 1",
    },
  });
  expect((await read("/latin")).markdown).toBe("“café”");
  expect((await read("/get")).markdown).toBe("```python\nx = 1\n```");
});

test.each([
  [{ status: 404, body: KETTLES }, /HTTP 404/],
  [{ status: 401, body: KETTLES }, /login/],
  [{ status: 403, headers: { "cf-mitigated": "challenge" } }, /bot check/],
  [{ status: 304 }, /HTTP 304/],
  [{ body: "" }, /empty/],
])("an error page is never a source: %#", async (answer, reason) => {
  await expect((await open({ "/": answer })).read("/")).rejects.toThrow(reason);
});

test("a stub that forwards the reader is followed, behind the same guard", async () => {
  const other = await startSite({});
  const stub = (to) =>
    `<html><head><meta http-equiv="Refresh" content="0; URL='${to}'"></head><body>Moved</body></html>`;
  const { read } = await open({ "/a": stub("b"), "/b": KETTLES, "/out": stub(other.url) });
  expect((await read("/a")).title).toBe("Kettles");
  await expect(read("/out")).rejects.toThrow("private or local");
  expect(other.requests).toEqual([]);
});

describe("robots.txt", () => {
  const rules = { type: "text/plain", body: "User-agent: nova-agent\nDisallow: /closed\n" };

  test("binds a page that search found, also after a redirect, and no page that the user named", async () => {
    const { site, read } = await open({
      "/robots.txt": rules,
      "/open": KETTLES,
      "/closed": KETTLES,
      "/to": redirect("/closed"),
    });
    const found = await Promise.allSettled(["/open", "/closed", "/to"].map((path) => read(path, { robots: true })));
    expect(found.map(({ reason }) => reason?.message.includes("robots.txt"))).toEqual([undefined, true, true]);
    expect(site.requests.map(({ path }) => path).sort()).toEqual(["/open", "/robots.txt", "/to"]);
    expect((await read("/closed")).title).toBe("Kettles");
  });

  test("allows everything when it is missing, and nothing when the server fails", async () => {
    expect((await (await open({ "/": KETTLES })).read("/", { robots: true })).title).toBe("Kettles");
    const { read } = await open({ "/": KETTLES, "/robots.txt": { status: 501 } });
    await expect(read("/", { robots: true })).rejects.toThrow("robots.txt could not be read");
  });
});

describe("Firecrawl", () => {
  async function withFirecrawl(statusCode, firecrawl = true) {
    const service = await startSite({
      "/v2/scrape": { delayMs: 20, json: { success: true, data: { rawHtml: KETTLES, metadata: { statusCode } } } },
    });
    const settings = { firecrawl, env: { FIRECRAWL_API_KEY: "fc-key" }, services: { firecrawl: { url: service.url } } };
    return { service, ...(await open({ "/app": SHELL, "/plain": KETTLES }, settings)) };
  }

  test("reads only pages that need JavaScript, two at a time", async () => {
    const { service, site, read } = await withFirecrawl(200);
    const documents = await Promise.all(["/plain", ...Array(10).fill("/app")].map((path) => read(path)));
    expect(documents.filter(({ markdown }) => markdown.includes(TEXT))).toHaveLength(11);
    expect(service.requests).toHaveLength(10);
    expect(service.mostAtOnce).toBeLessThanOrEqual(2);
    expect(service.requests[0].headers.authorization).toBe("Bearer fc-key");
    expect(JSON.parse(service.requests[0].body)).toMatchObject({
      url: `${site.url}/app`,
      maxAge: 0,
      storeInCache: false,
    });
  });

  test("fails a page whose own status is an error", async () => {
    await expect((await withFirecrawl(404)).read("/app")).rejects.toThrow("HTTP 404");
  });

  test("is not used just because its key is set", async () => {
    const { service, read } = await withFirecrawl(200, false);
    await expect(read("/app")).rejects.toThrow("JavaScript");
    expect(service.requests).toEqual([]);
  });
});
