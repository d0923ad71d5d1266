import { readFileSync } from "node:fs";
import path from "node:path";
import { McpServer as OldServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { modernServer } from "../../../test/servers/modern.mjs";
import { awkward, everything, filesystem, isRunning, modern } from "../../../test/support/servers.ts";
import { startSite } from "../../../test/support/site.ts";
import { bareSettings } from "../../../test/support/sources.ts";
import { workspace } from "../../../test/support/workspace.ts";
import { textOfOutput } from "../../core/content.ts";
import { placesFor } from "../../core/places.ts";
import { Gate } from "../gate.ts";
import { connect } from "./library.ts";

async function connected(servers, { policy = { allow: ["*"] }, work = workspace(), ...options } = {}) {
  const notices = [];
  const connection = await connect(servers, {
    settings: work,
    onNotice: (message) => notices.push(message),
    ...options,
  });
  const gate = new Gate(() => connection.tools, bareSettings({ places: placesFor(work.env), policy }), {
    module: "test",
  });
  onTestFinished(async () => {
    await connection.close();
    gate.close();
  });
  const said = async (...args) => {
    const result = await gate.call(args[0], args[1] ?? {}, args[2]);
    return result.status === "done" ? textOfOutput(result.output) : `${result.status}: ${result.error}`;
  };
  return { connection, gate, said, notices, work };
}

/** A server of the first SDK, over Streamable HTTP with sessions at /mcp, and over SSE at /sse. */
async function oldHttpServer(guard = () => undefined) {
  const sessions = new Map();
  const serve = async (transport) => {
    const server = new OldServer({ name: "old", version: "1.0.0" });
    server.registerTool("hello", { description: "Greets." }, async () => ({
      content: [{ type: "text", text: "hello" }],
    }));
    await server.connect(transport);
    return transport;
  };
  const site = await startSite(async (request, response) => {
    const { path, method, headers, query, body } = request;
    const refusal = guard(request, site);
    const id = query.get("sessionId") ?? headers["mcp-session-id"];
    if (refusal) return refusal;
    if (path === "/sse" && method === "GET") {
      const transport = await serve(new SSEServerTransport("/messages", response));
      sessions.set(transport.sessionId, transport);
    } else if (path === "/messages") await sessions.get(id).handlePostMessage(response.req, response, JSON.parse(body));
    else if (path !== "/mcp" || (id && !sessions.has(id))) return undefined;
    else {
      const fresh = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (made) => sessions.set(made, fresh),
      });
      await (sessions.get(id) ?? (await serve(fresh))).handleRequest(
        response.req,
        response,
        body ? JSON.parse(body) : undefined,
      );
    }
    return "handled";
  });
  return Object.assign(site, { sessions });
}

test("the reference server's content, progress, elicitation and tasks all come through", async () => {
  const { gate, said, connection } = await connected({ all: everything() });
  expect(await said("all__get-sum", { a: 2, b: 3 })).toContain("5");
  expect(await said("get-sum", { a: "2" })).toMatch(/^failed: all__get-sum: .*"b"/);
  expect((await gate.call("get-tiny-image", {})).output.content.map(({ type }) => type)).toContain("image");
  expect((await gate.call("get-structured-content", { location: "Chicago" })).output.structuredContent).toHaveProperty(
    "temperature",
  );

  const events = [];
  await said("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { emit: (event) => events.push(event) });
  expect(events.filter(({ type }) => type === "progress").length).toBeGreaterThan(1);

  await vi.waitUntil(() => gate.has("all__trigger-elicitation-request"));
  expect(
    await said(
      "trigger-elicitation-request",
      {},
      { decide: async () => ({ approved: true, values: { name: "Oolong" } }) },
    ),
  ).toContain("Oolong");
  expect(await said("trigger-elicitation-request")).toMatch(/cancel/i);
  expect(await said("simulate-research-query", { topic: "Matcha" })).toContain("Matcha");
  expect(connection.servers[0].prompts.length).toBeGreaterThan(0);
});

test("two filesystem servers both work, and a bare name that both have is refused", async () => {
  const work = workspace({ "one/a.txt": "first", "two dir/a.txt": "second" });
  const [one, two] = ["one", "two dir"].map((name) => path.join(work.cwd, name));
  const { said } = await connected({ one: filesystem(one), two: filesystem(two) }, { work });
  expect([
    await said("one__read_text_file", { path: `${one}/a.txt` }),
    await said("two__read_text_file", { path: `${two}/a.txt` }),
  ]).toEqual(["first", "second"]);
  await expect(said("read_text_file")).rejects.toThrow("one__read_text_file or two__read_text_file");
});

test("each server that fails or hangs is reported with its reason, and the rest work", async () => {
  const quick = { connectTimeoutMs: 1500 };
  const { connection, said } = await connected({
    good: awkward(),
    strict: awkward("strict"),
    silent: { ...awkward("silent"), ...quick },
    slow: { ...awkward("slow-list"), ...quick },
    dies: { ...awkward("dies"), env: { LICENCE_KEY: "sesame-1234" } },
    missing: { command: "no-such-program" },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a config's variable
    unset: { url: "http://127.0.0.1/", headers: { Authorization: "Bearer ${TOKEN}" } },
    empty: {},
    password: { url: "http://me:sesame@127.0.0.1/" },
  });
  const reasons = [
    /in time/,
    /in time/,
    /has exited[\s\S]*licence file is missing. \[secret\]$/,
    /no-such-program was not found/,
    /TOKEN is not set/,
    /neither/,
    /^its url holds a name or password/,
  ];
  expect(connection.servers.map(({ error }) => error)).toEqual([
    undefined,
    undefined,
    ...reasons.map((reason) => expect.stringMatching(reason)),
  ]);
  expect([await said("good__look"), await said("strict__look")]).toEqual(["looked", "looked"]);
});

test("an awkward server: its pages, its banner, its errors, its changes and its crash", async () => {
  const work = workspace();
  work.env.OPENAI_API_KEY = "secret";
  const { connection, gate, said, notices } = await connected({ odd: { ...awkward(), env: { PORT: 80 } } }, { work });
  expect(connection.tools).toHaveLength(9);
  await vi.waitFor(() =>
    expect(readFileSync(path.join(work.env.NOVA_HOME, "cache/logs/odd.log"), "utf8")).toContain("A banner"),
  );
  expect(await said("env")).toSatisfy((env) => env.includes('"PORT":"80"') && !env.includes("secret"));
  expect(await said("broken")).toBe("failed: The disk is full.");
  await said("grow");
  await vi.waitUntil(() => gate.has("odd__sprout"));

  const before = await said("pid");
  expect(await said("crash")).toContain("has exited");
  expect(await said("pid")).toSatisfy((pid) => /^\d+$/.test(pid) && pid !== before);
  expect(notices).toEqual([expect.stringContaining("started again")]);
  expect(readFileSync(path.join(work.env.NOVA_HOME, "cache/logs/odd.log"), "utf8")).toContain("Out of tea.");
});

test("Codex's lists of tools, and of variables to pass on, are kept to", async () => {
  const work = workspace();
  work.env.SHARED = "yes";
  const entry = { ...awkward(), enabled_tools: ["env", "pid"], disabled_tools: ["pid"], env_vars: ["SHARED"] };
  const { connection, said } = await connected({ odd: entry }, { work });
  expect(connection.tools.map(({ name }) => name)).toEqual(["odd__env"]);
  expect(JSON.parse(await said("env")).SHARED).toBe("yes");
});

test("progress puts off a tool's time limit; silence does not, and the server is told", async () => {
  const { said } = await connected(
    { odd: awkward() },
    { policy: { allow: ["*"], timeouts: { odd__steady: 600, odd__hang: 200 } } },
  );
  expect(await said("steady")).toBe("finished");
  expect(await said("hang")).toBe("failed: odd__hang: not done after 0.2 s. It may have had its effect all the same.");
  expect(await said("cancelled")).toBe("1");
});

test("closing leaves no descendant, though it ignores a closed stdin and SIGTERM", async () => {
  const { connection, said } = await connected({ odd: awkward("wrapper") });
  const pid = Number(await said("pid"));
  expect(isRunning(pid)).toBe(true);
  await connection.close();
  await vi.waitUntil(() => !isRunning(pid));
});

test('a read-only hint counts only with trust; "always" holds for that server and definition alone', async () => {
  const work = workspace();
  const start = async (servers) => (await connected(servers, { work, policy: {} })).gate;
  const status = async (gate, name, caller) => (await gate.call(name, {}, caller)).status;
  const first = await start({ a: awkward(), nova: awkward(), known: { ...awkward(), trusted: true } });
  expect(
    await Promise.all(["a__look", "nova__look", "known__look", "known__pid"].map((name) => status(first, name))),
  ).toEqual(["paused", "paused", "done", "paused"]);
  await status(first, "a__look", { decide: async () => ({ approved: true, always: true }) });

  const again = await start({ a: awkward(), b: awkward() });
  expect(await Promise.all(["a__look", "a__pid", "b__look"].map((name) => status(again, name)))).toEqual([
    "done",
    "paused",
    "paused",
  ]);
  expect(await status(await start({ a: awkward("", "Does something else.") }), "a__look")).toBe("paused");
});

test("Streamable HTTP and SSE are told apart, headers are sent, and a forgotten session is opened again", async () => {
  const site = await oldHttpServer(({ headers }) => (headers["x-key"] === "k" ? undefined : { status: 403 }));
  const headers = { "X-Key": "k" };
  const { said, notices } = await connected({
    http: { url: `${site.url}/mcp`, headers },
    sse: { url: `${site.url}/sse`, headers },
  });
  expect([await said("http__hello"), await said("sse__hello")]).toEqual(["hello", "hello"]);
  for (let time = 0; time < 5; time++) {
    site.sessions.clear();
    expect(await Promise.all([said("http__hello"), said("http__hello")])).toEqual(["hello", "hello"]);
  }
  expect(notices).toEqual([]);
});

test('"always" for a server of the working folder does not hold in another folder', async () => {
  const work = workspace({ "one/a.txt": "", "two/a.txt": "" });
  async function status(cwd, caller) {
    const { gate } = await connected({ files: { ...filesystem("."), cwd } }, { work, policy: {} });
    return (await gate.call("list_allowed_directories", {}, caller)).status;
  }
  await status("one", { decide: async () => ({ approved: true, always: true }) });
  expect([await status("one"), await status("two")]).toEqual(["done", "paused"]);
});

test("a 2026 server's list changes, questions and tasks all come through", async () => {
  const { gate, said, connection } = await connected({ new: modern() });
  await said("grow");
  await vi.waitUntil(() => gate.has("new__sprout") && connection.servers[0].prompts.length === 2, 5000);

  const named = (name) => ({ decide: async ({ question }) => ({ approved: true, values: { name: name + question } }) });
  expect(
    await Promise.all([said("greet", { about: "1" }, named("Ann")), said("greet", { about: "2" }, named("Bo"))]),
  ).toEqual(["Hello, Ann1", "Hello, Bo2"]);
  expect(await said("greet")).toBe("Hello, nobody");
  expect(await said("brew", {}, named("Cy. "))).toBe("Tea for Cy. For whom?");
  expect(await said("spill")).toBe("failed: new: The pot broke.");

  const controller = new AbortController();
  const polls = [];
  const emit = ({ type, message }) => type === "progress" && polls.push(message) === 3 && controller.abort();
  expect((await gate.call("simmer", {}, { signal: controller.signal, emit })).status).toBe("cancelled");
  expect(polls).toEqual(["working", "", ""]);
  await vi.waitFor(async () => expect(JSON.parse(await said("counts")).cancelled).toBe(1));
});

test("a call whose task the server has lost is not made again", async () => {
  const handler = createMcpHandler(modernServer());
  onTestFinished(() => handler.close());
  const site = await startSite(async ({ method, headers, body }, response) => {
    if (body.includes('"tasks/get"')) return { status: 404 };
    const reply = await handler.fetch(new Request(site.url, { method, headers, body: body || undefined }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
    return "handled";
  });
  const { said } = await connected({ new: { url: site.url } });
  expect(await said("simmer")).toContain("its task was lost");
  expect(JSON.parse(await said("counts")).begun).toBe(1);
});

test("OAuth works by pasting the address where there is no browser, and the tokens are kept", async () => {
  const site = await oldHttpServer(({ path, headers, body }, { url }) => {
    if (path.includes("oauth-protected-resource"))
      return { json: { resource: `${url}/mcp`, authorization_servers: [url] } };
    const endpoints = {
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      registration_endpoint: `${url}/register`,
    };
    if (path.includes("oauth-authorization-server"))
      return {
        json: {
          issuer: url,
          ...endpoints,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        },
      };
    if (path === "/register") return { status: 201, json: { ...JSON.parse(body), client_id: "nova" } };
    if (path === "/token")
      return body.includes("code=granted")
        ? { json: { access_token: "ticket", token_type: "Bearer" } }
        : { status: 400 };
    return headers.authorization === "Bearer ticket"
      ? undefined
      : { status: 401, headers: { "www-authenticate": "Bearer" } };
  });
  const servers = { locked: { url: `${site.url}/mcp` } };
  const work = workspace();
  await expect(connected(servers, { work })).rejects.toThrow("sign in");
  const pasting =
    (state) =>
    async ({ url }) =>
      `${new URL(url).searchParams.get("redirect_uri")}?code=granted&state=${state ?? new URL(url).searchParams.get("state")}`;
  await expect(connected(servers, { work, signIn: pasting("forged") })).rejects.toThrow("not the reply");
  expect(await (await connected(servers, { work, signIn: pasting() })).said("hello")).toBe("hello");
  expect(await (await connected(servers, { work })).said("hello")).toBe("hello");
});

test("a refusal gives its status, a stream that ends early fails at once, and a page that is required is shown", async () => {
  const replies = [];
  const site = await oldHttpServer(({ body }) => body.includes("tools/call") && replies.shift()?.(JSON.parse(body).id));
  const { said } = await connected({ old: { url: `${site.url}/mcp` } });
  replies.push(() => ({ status: 429, body: "" }));
  expect(await said("old__hello")).toBe("failed: old: HTTP 429.");
  replies.push(() => ({ type: "text/event-stream", body: ": working\n\n" }));
  expect(await said("old__hello")).toMatch(/ended before the result came. The call may have run/);

  const page = { mode: "url", elicitationId: "1", url: `${site.url}/pay`, message: "Pay first." };
  const error = { code: -32042, message: "More is needed.", data: { elicitations: [page] } };
  replies.push(...Array(2).fill((id) => ({ json: { jsonrpc: "2.0", id, error } })));
  expect(await said("old__hello")).toMatch(/must first visit a page.*Pay first/);
  expect(await said("old__hello", {}, { decide: async ({ url }) => ({ approved: url === page.url }) })).toBe("hello");
});

test("a result is checked against its schema, and kept if the schema is at fault", async () => {
  const { said } = await connected({
    loose: awkward("patterned", "^[\\w-.]+$"),
    python: awkward("patterned", "(?P<name>.+)"),
  });
  expect(await said("loose__echo", { name: "a-b" })).toContain("echoed");
  expect(await said("loose__echo", { name: "a b" })).toMatch(/^failed.*name: /);
  expect(await said("python__echo", { name: "a b" })).toContain("echoed");
});
