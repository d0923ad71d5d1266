import { brotliCompressSync, gzipSync, zstdCompressSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { redirect, startSite } from "../../../test/support/site.ts";
import { bareSettings } from "../../../test/support/sources.ts";
import { Client } from "./client.ts";
import { Limiter } from "./limiter.ts";

function fetcher(settings = {}) {
  const client = new Client(bareSettings(settings));
  onTestFinished(() => client.close());
  return (url, options = {}) => client.fetch({ url: new URL(url), ...options });
}

async function allowed(routes, settings = {}) {
  const site = await startSite(routes);
  const fetch = fetcher({ allowHosts: [site.host], ...settings });
  return { site, get: (path, options) => fetch(site.url + path, options) };
}

test.each(["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]"])("a server at %s is refused", async (host) => {
  const site = await startSite({ "/": "Private" });
  await expect(fetcher()(site.url.replace("127.0.0.1", host))).rejects.toThrow(/private or local.*--allow-host/);
  expect(site.requests).toEqual([]);
});

test("a redirect from an allowed server to another is refused, and that one receives nothing", async () => {
  const other = await startSite({ "/": "Private" });
  const { get } = await allowed({ "/": redirect(other.url), "/file": redirect("file:///none.txt") });
  await expect(get("/")).rejects.toThrow(`--allow-host ${other.host}`);
  await expect(get("/file")).rejects.toThrow("only http and https");
  expect(other.requests).toEqual([]);
});

test("an address with a password is refused without showing it", async () => {
  const site = await startSite({});
  const error = await fetcher({ allowHosts: [site.host] })(`http://ann:hunter2@${site.host}/`).catch((e) => e);
  expect(error.message).toMatch(/^refused(?!.*hunter2)/);
});

test("redirects are followed up to a limit, also to a name in UTF-8", async () => {
  const location = Buffer.from("/café").toString("latin1");
  const { site, get } = await allowed({ "/": redirect(location, 301), "/café": "Here", "/loop": redirect("/loop") });
  expect((await get("/")).bytes.toString()).toBe("Here");
  await expect(get("/loop")).rejects.toThrow("more than 10 times");
  expect(site.requests).toHaveLength(2 + 11);
});

test("the User-Agent names Nova and the operator", async () => {
  const { site, get } = await allowed({}, { contact: "ann@x.test\r\n" });
  await get("/");
  expect(site.requests[0].headers["user-agent"]).toMatch(/^nova-agent\/[\d.]+ \(research agent; ann@x\.test\)$/);
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
  ["zstd", zstdCompressSync],
])("%s is decompressed, up to the limit", async (encoding, compress) => {
  const { get } = await allowed({
    "/": { headers: { "content-encoding": encoding }, body: compress("a".repeat(9000)) },
  });
  expect((await get("/")).bytes).toHaveLength(9000);
  await expect(get("/", { maxBytes: 8999 })).rejects.toThrow("larger than");
});

test("a body without end is cut off by size, a trickle by time, and silence sooner", async () => {
  const repeat = (text) => (_request, response) => {
    const timer = setInterval(() => response.write(text), 5);
    response.on("close", () => clearInterval(timer));
    return "handled";
  };
  const { get } = await allowed({ "/flood": repeat("a".repeat(5000)), "/drip": repeat("a"), "/mute": () => "handled" });
  await expect(get("/flood", { maxBytes: 20_000 })).rejects.toThrow("larger than");
  await expect(get("/drip", { totalMs: 200 })).rejects.toThrow("timed out");
  await expect(get("/mute", { silenceMs: 100 })).rejects.toThrow("sent nothing");
});

test("a passing fault or a broken connection is tried again, twice at most", async () => {
  const broken = (_request, response) => {
    response.writeHead(200, { "content-length": "100" }).write("Half", () => response.destroy());
    return "handled";
  };
  const answers = [() => ({ status: 503 }), broken, () => "Whole"];
  const { site, get } = await allowed({ "/": (...args) => answers.shift()(...args), "/down": { status: 502 } });
  const [mended, down] = await Promise.all([get("/"), get("/down"), get("/none")]);
  expect([mended.bytes.toString(), down.status]).toEqual(["Whole", 502]);
  expect(site.requests).toHaveLength(3 + 3 + 1);
});

test("Retry-After is obeyed by every request to that host, but only so long", async () => {
  const limited = (after) => ({ status: 429, headers: { "retry-after": after } });
  const answers = [limited("1")];
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const { site, get } = await allowed({ "/": () => answers.shift() ?? "Fine", "/long": limited(tomorrow) });
  const lane = { name: "one at a time", concurrency: 1 };
  await Promise.all([get("/", { lane }), get("/", { lane })]);
  expect(site.requests[1].at - site.requests[0].at).toBeGreaterThanOrEqual(990);
  await expect(get("/long")).rejects.toThrow(/rate limited.*1440 minutes/);
});

test("a server that allows two requests at once still answers ten", async () => {
  let open = 0;
  const { get } = await allowed(async () => {
    if (open >= 2) return { status: 429 };
    open++;
    await new Promise((resolve) => setTimeout(resolve, 50));
    open--;
    return "Fine";
  });
  const replies = await Promise.all(Array.from({ length: 10 }, (_, n) => get(`/${n}`)));
  expect(replies.map(({ status }) => status)).toEqual(Array(10).fill(200));
});

test("hosts are asked side by side, each for six things at most, and an abort ends them all", async () => {
  const sites = await Promise.all(Array.from({ length: 8 }, () => startSite(() => new Promise(() => {}))));
  const fetch = fetcher({ allowHosts: ["127.0.0.1"] });
  const controller = new AbortController();
  const all = sites.flatMap(({ url }) =>
    Array.from({ length: 7 }, () => fetch(url, { signal: AbortSignal.any([controller.signal]) })),
  );
  await vi.waitFor(() => expect(sites.map(({ mostAtOnce }) => mostAtOnce)).toEqual(Array(8).fill(6)), 20_000);
  controller.abort("stopped");
  expect(await Promise.allSettled(all)).toEqual(Array(56).fill({ status: "rejected", reason: "stopped" }));
});

test("a limiter leaves its gap between requests", async () => {
  const limiter = new Limiter({ concurrency: 1, gapMs: 100 });
  const [first, second] = await Promise.all([1, 2].map(() => limiter.run(async () => Date.now())));
  expect(second - first).toBeGreaterThanOrEqual(100);
});
