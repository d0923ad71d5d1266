import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, test, vi } from "vitest";
import { TEA } from "./support/research.ts";
import { call, clientOf, post, serveHttp, shop, textOf } from "./support/serving.ts";
import { startSite } from "./support/site.ts";
import { workspace } from "./support/workspace.ts";

const statusOf = async (url, headers) => (await post(url, "tools/list", {}, headers)).status;
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const slowCall = (url) => post(url, "tools/call", { name: "slow", arguments: { input: "plain" } });

function legacy(url, method, params, headers = {}) {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
}

async function openSession(url, headers) {
  const opening = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const response = await legacy(url, "initialize", opening, headers);
  await response.text();
  return { "mcp-session-id": response.headers.get("mcp-session-id") };
}

test("another Host or Origin is refused, and so is an open address with no authentication", async () => {
  const work = workspace();
  const { url } = await serveHttp(work);
  const [response] = await once(get(url, { headers: { host: "other.test" } }), "response");
  expect(response.resume().statusCode).toBe(403);
  const origins = ["https://other.test", "null", "http://localhost:5173"];
  expect(await Promise.all(origins.map((origin) => statusOf(url, { origin })))).toEqual([403, 403, 200]);
  expect(await (await fetch(new URL("/health", url))).json()).toEqual({ status: "ok" });
  for (const [args, message] of [
    [["--host", "0.0.0.0"], "NOVA_TOKEN"],
    [["--public-url", "https://nova.test"], "NOVA_TOKEN"],
    [["--port", new URL(url).port], "in use"],
  ])
    expect(await work.nova("serve", "--transport", "http", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
});

test.each(["auto", "legacy"])(
  "research and a folder are served behind NOVA_TOKEN, under --root only (%s)",
  async (mode) => {
    const work = workspace({
      ...TEA,
      "docs/a.md": "# Oolong\n\nOolong is partly oxidised.",
      "../out/article_guideline.md": "## Tea",
    });
    symlinkSync(path.join(work.cwd, "../out"), path.join(work.cwd, "link"));
    work.env.NOVA_TOKEN = "sesame";
    const { url } = await serveHttp(work, "research", "docs");
    expect([await statusOf(url), await statusOf(url, bearer("sesam"))]).toEqual([401, 401]);
    const client = await clientOf(url, { mode, token: "sesame" });
    expect(textOf(await call(client, "search_docs", { query: "oolong" }))).toContain("partly oxidised");
    const extract = (research_directory) => call(client, "extract_guidelines_urls", { research_directory });
    expect((await extract("tea")).isError).toBeFalsy();
    for (const folder of ["../out", "link", "link/missing", path.join(work.cwd, "../out")])
      expect(textOf(await extract(folder))).toContain("outside the server's --root");
    expect((await work.nova("serve", "../out", "--transport", "http", "--root", ".")).stderr).toContain("outside");
  },
);

test("JWTs are checked against the issuer's keys, and runs, conversations and sessions are their subject's", async () => {
  const [keys, otherKeys] = await Promise.all([generateKeyPair("ES256"), generateKeyPair("ES256")]);
  const routes = { "/keys": { json: { keys: [await exportJWK(keys.publicKey)] } } };
  const { url: iss } = await startSite(routes);
  const { work } = await shop();
  const { url } = await serveHttp(work, "shop.ts:bot", "--jwt-issuer", iss);
  const exp = Math.floor(Date.now() / 1000) + 600;
  const sign = (claims, key = keys.privateKey) =>
    new SignJWT({ iss, aud: url, exp, sub: "ann", ...claims }).setProtectedHeader({ alg: "ES256" }).sign(key);

  expect(await statusOf(url, bearer(await sign()))).toBe(503);
  routes["/.well-known/openid-configuration"] = { json: { issuer: iss, jwks_uri: `${iss}/keys` } };
  const [, metadata] = /resource_metadata="(.+?)"/.exec(
    (await post(url, "tools/list")).headers.get("www-authenticate"),
  );
  expect(await (await fetch(metadata)).json()).toMatchObject({ resource: url, authorization_servers: [iss] });
  const wrong = [
    { aud: "https://other.test" },
    { iss: "https://other.test" },
    { exp: exp - 1200 },
    { exp: undefined },
    { sub: undefined },
  ];
  for (const token of await Promise.all([
    ...wrong.map((claims) => sign(claims)),
    sign({}, otherKeys.privateKey),
    "junk",
  ]))
    expect(await statusOf(url, bearer(token))).toBe(401);

  const tokens = await Promise.all([sign(), sign({ sub: "bob" })]);
  const [ann, bob] = await Promise.all(tokens.map((token) => clientOf(url, { token })));
  const { output, conversation } = (await call(ann, "Shop_bot", { input: "look A1" })).structuredContent;
  const { run } = (await call(ann, "Shop_bot", { input: "refund A1", conversation })).structuredContent;
  expect(output).toBe("Order A1 ann");
  expect(textOf(await call(bob, "Shop_bot", { input: "hi", conversation }))).toContain("no such conversation");
  expect(textOf(await call(bob, "Shop_bot", { run }))).toContain("no such run");
  await work.nova("resume", run, "--approve");
  expect((await call(ann, "Shop_bot", { run })).structuredContent).toEqual({ output: "Refunded.", conversation });

  const session = await openSession(url, bearer(tokens[0]));
  const pings = tokens.map(async (token) => (await legacy(url, "ping", {}, { ...session, ...bearer(token) })).status);
  expect(await Promise.all(pings)).toEqual([200, 404]);
});

test("the limits on size, concurrency and rate refuse at once", async () => {
  const { work } = await shop({ http: { maxBodyBytes: 1000, maxConcurrent: 1, requestsPerMinute: 200 } });
  const { url } = await serveHttp(work, "shop.ts:slow");
  expect((await post(url, "tools/list", { padding: "x".repeat(1000) })).status).toBe(413);
  expect((await fetch(url, { method: "POST", body: "{" })).status).toBe(400);
  const pair = [slowCall(url), slowCall(url)];
  expect((await Promise.race(pair)).status).toBe(503);
  work.write({ go: "" });
  await Promise.all(pair);
  const statuses = [];
  while (statuses.length < 200) statuses.push(await statusOf(url));
  expect([statuses.lastIndexOf(200), statuses.at(-1)]).toEqual([195, 429]);
});

test("an abandoned session expires, the oldest makes room, and one that is listening stays", async () => {
  const { work } = await shop({ http: { sessionIdleMs: 1500, maxSessions: 3 } });
  const { url } = await serveHttp(work, "shop.ts:orders");
  const listening = await clientOf(url, { mode: "legacy" });
  await listening.ping();
  const ping = async (session) => (await legacy(url, "ping", {}, session)).status;
  const [oldest, newer] = [await openSession(url), await openSession(url), await openSession(url)];
  expect([await ping(oldest), await ping(newer)]).toEqual([404, 200]);
  await sleep(2500);
  expect([await ping(newer), textOf(await call(listening, "look", { order: "A1" }))]).toEqual([404, "Order A1"]);
});

test.each([
  ["lets a call finish", 20_000, "Done."],
  ["gives the run id of a call that outlasts it", 200, '"run"'],
])("a stop %s", async (_, stopWithinMs, said) => {
  const { work } = await shop({ http: { stopWithinMs } });
  const { url, running } = await serveHttp(work, "shop.ts:slow");
  const reply = slowCall(url);
  await vi.waitUntil(async () => (await work.nova("runs")).stdout.includes("running"), 20_000);
  running.child.kill("SIGTERM");
  await vi.waitUntil(() => fetch(new URL("/health", url)).then(({ ok }) => !ok, Boolean), 20_000);
  if (said === "Done.") work.write({ go: "" });
  expect([textOf((await (await reply).json()).result), (await running).code]).toEqual([
    expect.stringContaining(said),
    0,
  ]);
});
