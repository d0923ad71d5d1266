import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resultsOf, startChatModel, toolNames } from "./support/chat-model.ts";
import { FACTS, TEA } from "./support/research.ts";
import { awkward, everything, isRunning, modern } from "./support/servers.ts";
import { NOVA, workspace } from "./support/workspace.ts";

function piped(work, lines, ...args) {
  const running = work.nova("chat", ...args);
  running.child.stdin.end(`${lines.join("\n")}\n`);
  return running;
}

async function chatting(script, config = {}, files = {}) {
  const model = await startChatModel(script);
  return { ...model, work: workspace(files, { ...model.config, ...config }) };
}

const userSaid = (request) => request.messages.filter(({ role }) => role === "user").map(({ content }) => content);

describe.each(["in-memory", "stdio"])("over %s", (transport) => {
  test("the prompt and a folder lead a model to research.md; a missing folder is reported, and the chat goes on", async () => {
    const { work, requests } = await chatting(
      (request) => {
        const [prompt, ...folders] = userSaid(request);
        const steps = [...prompt.matchAll(/^\d\. .*/gm)].map(([step]) =>
          [...step.matchAll(/`(\w+_\w+_\w+)`/g)].map(([, name]) => name),
        );
        const since = request.messages.slice(request.messages.findLastIndex(({ role }) => role === "user"));
        const step = steps[since.filter(({ role }) => role === "assistant").length];
        if (folders.length === 0) return "Which folder?";
        if (String(since.at(-1).content).includes("no such folder")) return `It failed: ${since.at(-1).content}`;
        return (
          step?.map((name) => [`nova__${name}`, { research_directory: folders.at(-1), queries: [] }]) ?? "All done."
        );
      },
      { models: { questions: "none", synthesis: "none" } },
      TEA,
    );
    const { code, stdout, stderr } = await piped(
      work,
      ["/prompt/full_research_instructions_prompt", "nowhere", "tea"],
      "--transport",
      transport,
    );
    expect([code, toolNames(requests[0]).length]).toEqual([0, 11]);
    expect(stdout).toMatch(
      /11 tools, 2 resources, 1 prompt[\s\S]*Which folder\?\nIt failed: .*nowhere: no such folder.\nAll done.\n$/,
    );
    expect(stdout + stderr).not.toContain("\x1b");
    expect(work.read("tea/research.md")).toContain(FACTS.oxidation);
  });

  test("an ask rule asks once, and nova call is its own approval though a deny rule holds", async () => {
    const policy = { ask: ["process_local_files"], deny: ["nova__create_*"] };
    const { work } = await chatting(
      [[["nova__process_local_files", { research_directory: "tea" }]], "Read."],
      { policy },
      TEA,
    );
    const paused = await work.nova("chat", "-p", "Read it", "--json", "--transport", transport);
    expect(paused.code).toBe(3);
    expect(await work.nova("resume", JSON.parse(paused.stdout).run, "--approve")).toMatchObject({
      code: 0,
      stdout: "Read.\n",
      stderr: expect.stringContaining("✓"),
    });

    const call = (name) =>
      work.nova("call", name, '{ "research_directory": "tea" }', "--json", "--transport", transport);
    expect(JSON.parse((await call("nova__process_local_files")).stdout).structuredContent.status).toBe("done");
    expect(await call("create_research_file")).toMatchObject({ code: 1, stderr: expect.stringContaining("denied") });
    expect((await call("no_such_tool")).code).toBe(2);
  });
});

test("the commands work with no model, and a message says how to get one", async () => {
  const lines = [
    "/tools",
    "/resources",
    "/prompts",
    "/resource/system://memory",
    "/servers nova off",
    "/tools",
    "/model-thinking-switch",
    "/cost",
    "/help",
    "/nope",
    "Hello",
    "/quit",
    "/model",
  ];
  const { code, stdout, stderr } = await piped(workspace(), lines);
  const expected = [
    "nova__create_research_file",
    "system://status",
    "full_research_instructions_prompt",
    "rss_mb",
    "nova: off",
    "No tools",
    "Thoughts are off",
    "total",
    "/clear",
  ];
  expect([code, stdout]).toEqual([0, expect.stringMatching(new RegExp(expected.join("[\\s\\S]*")))]);
  expect(stderr).toMatch(/no command \/nope[\s\S]*--model or NOVA_MODEL/);
  expect(stdout).not.toContain("No model.");
});

test("a prompt asks for its missing arguments, a mention attaches its resource, and --continue remembers", async () => {
  const { work, requests } = await chatting(() => "Noted.", { mcpServers: { all: everything(), nova: {} } });
  const { stdout } = await piped(work, [
    "/servers",
    "/prompt args-prompt state=New York",
    "Albany",
    "Mail me@home about @status and @nobody.",
  ]);
  expect(stdout).toMatch(/all \S+: \d+ tools, .*; ready, [\d,]+ tokens/);
  expect(userSaid(requests[1])).toEqual([
    expect.stringMatching(/Albany, New York/),
    expect.stringMatching(/@nobody\.\n\n<resource uri="system:\/\/status">[\s\S]*uptime/),
  ]);

  expect(await work.nova("chat", "--continue", "-p", "And?")).toMatchObject({ code: 0, stdout: "Noted.\n" });
  await piped(work, ["/clear", "Afresh"], "--continue");
  expect(requests.slice(2).map((request) => userSaid(request).length)).toEqual([3, 1]);
});

test("--agent chats with an agent from a TypeScript file", async () => {
  const bot = `import { agent, tool } from "nova-agent";
const double = tool({ name: "double", description: "Doubles.", input: { type: "object" }, run: ({ n }: { n: number }) => n * 2 });
export const bot = agent({ name: "bot", instructions: "Double things.", tools: [double] });`;
  const { work, requests } = await chatting([[["double", { n: 21 }]], "Done."], {}, { "my bot.ts": bot });
  expect(await work.nova("chat", "--agent", "my bot.ts:bot", "-p", "Go")).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect([toolNames(requests[0]), resultsOf(requests[1])]).toEqual([["double"], ["42"]]);
  expect(await work.nova("chat", "--agent", "my bot.ts:nope", "-p", "Go")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("It has: bot"),
  });
});

test("Ctrl-C while nova call connects leaves no server behind", async () => {
  const script = 'require("fs").writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 60_000)';
  const work = workspace({ pid: "" }, { mcpServers: { mute: { command: process.execPath, args: ["-e", script] } } });
  const calling = work.nova("call", "mute__anything");
  const pid = await vi.waitUntil(() => Number(work.read("pid")), 30_000);
  calling.child.kill("SIGINT");
  await calling;
  await vi.waitUntil(() => !isRunning(pid), 5000);
});

test("a piped chat goes on after a turn that pauses, and its exit code tells of it", async () => {
  const { work } = await chatting([[["odd__pid", {}]], "Fine."], { mcpServers: { odd: awkward() } });
  expect(await piped(work, ["Go", "Again"])).toMatchObject({ code: 3, stdout: expect.stringContaining("Fine.") });
});

describe("in a terminal", () => {
  function terminal({ cwd, env }, ...args) {
    const child = spawn(process.execPath, [NOVA, ...args], {
      cwd,
      env: { ...env, TERM: "xterm-256color" },
      cols: 80,
      rows: 30,
    });
    const state = { raw: "", seen: 0, code: undefined };
    child.onData((data) => (state.raw += data));
    child.onExit(({ exitCode }) => (state.code = exitCode));
    onTestFinished(() => state.code === undefined && child.kill("SIGKILL"));
    /** Waits for the text, after all that was waited for before, and then types. */
    async function after(text, keys = "") {
      const shown = () => stripVTControlCharacters(state.raw).slice(state.seen);
      await vi.waitFor(() => expect(shown()).toContain(text), 30_000);
      state.seen += shown().indexOf(text) + text.length;
      child.write(keys);
    }
    return {
      after,
      state,
      ended: () => vi.waitFor(() => expect(state.code).toBeDefined(), 30_000).then(() => state.code),
    };
  }

  test("approvals, thoughts, a paste, completion, history and Ctrl-C", async () => {
    const { work, requests } = await chatting(
      [
        [["odd__look", { path: "a\u202eb" }]],
        [
          ["odd__pid", {}],
          ["odd__pid", { again: true }],
        ],
        { reasoning: "Let me see.", content: "It is **fine**\x1b]0;owned\x07." },
        [["odd__hang", {}]],
        "Still here.",
        "Again.",
      ],
      { mcpServers: { odd: awkward("wrapper") }, policy: { allow: ["*hang"] } },
    );
    const { after, state, ended } = terminal(work, "chat");
    await after("odd 1.2.3: 9 tools");
    await after("> ", "\x1b[200~one\r\ttwo\x1b[201~\r");
    await after('"path": "a\\u202eb"');
    await after("why not: ", "no, use pid\r");
    await after("[a] always", "a\r");
    await after("thinking");
    await after("It is fine");
    await after("> ", "Hang\r");
    await after("odd__hang", "\x03");
    await after("Stopped.");
    await after("> ", "There?\r");
    await after("Still here.");
    await after("> ", "\x1b[A\r");
    await after("Again.");
    await after("> ", "/qu\t");
    await after("it", "\r");
    expect(await ended()).toBe(0);

    expect(userSaid(requests.at(-1))).toEqual(["one\n\ttwo", "Hang", "There?", "There?"]);
    const [refusal, pid, samePid, stopped] = resultsOf(requests.at(-1));
    expect([refusal, samePid, stopped]).toEqual([
      expect.stringContaining("denied by the user: use pid"),
      pid,
      expect.stringContaining("stopped"),
    ]);
    expect(state.raw).not.toContain("\x1b]0;");
    await vi.waitUntil(() => !isRunning(Number(pid)));
  });

  test('"always" does not cover a tool that its server changes in the same turn', async () => {
    const shift = [["new__shift", {}]];
    const { work } = await chatting([shift, shift, "Left alone."], { mcpServers: { new: modern() } });
    const { after } = terminal(work, "chat");
    await after(" tools, ");
    await after("> ", "Go\r");
    await after("why not: ", "a\r");
    await after("why not: ", "n\r");
    await after("Left alone.");
  });

  test("Ctrl-C stops a resource that never comes, and a reply, which the model then remembers", async () => {
    const { work, requests } = await chatting(
      ({ messages }) => (messages.length === 2 ? new Promise((resolve) => setTimeout(resolve, 3000, "Late")) : "Yes."),
      { mcpServers: { new: modern() } },
    );
    const { after } = terminal(work, "chat");
    await after(" tools, ");
    await after("> ", "/resource/slow://never\r");
    await after("never\r", "\x03");
    await after("Stopped.");
    await after("> ", "First\r");
    await vi.waitUntil(() => requests.length === 1, 30_000);
    await after("", "\x03");
    await after("Stopped.");
    await after("> ", "Second\r");
    await after("Yes.");
    expect(userSaid(requests[1])).toEqual(["First", "Second"]);
  });

  test("typing stays out of the answer, and the history has whole messages and no answers", async () => {
    const { work, requests } = await chatting([[["odd__steady", {}]], "Done.", "Two.", "Three."], {
      mcpServers: { odd: awkward() },
    });
    const { after, state } = terminal(work, "chat");
    await after(" tools, ");
    await after("> ", "\x1b[200~one\rtwo\r\x1b[201~\r");
    await after("why not: ", "yes\r");
    await after("odd__steady", "early\r");
    await after("Two.");
    await after("> ", "\x1b[A\x1b[A\r");
    await after("Three.");
    expect(state.raw.indexOf("early")).toBeGreaterThan(state.raw.indexOf("Done."));
    expect(userSaid(requests.at(-1))).toEqual(["one\ntwo", "early", "one\ntwo"]);
    expect(work.read("../home/history")).toBe("one⏎two\nearly");
  });

  test("a server's form is filled in, and Ctrl-C twice quits", async () => {
    const config = { mcpServers: { all: everything() }, policy: { allow: ["*"] } };
    const { work, requests } = await chatting([[["all__trigger-elicitation-request", {}]], "Thanks."], config);
    const { after, ended } = terminal(work, "chat");
    await after(" tools, ");
    await after("> ", "Ask me\r");
    await after("Answer it? [y/n] ", "y\r");
    await after("): ", "Oolong\r");
    for (let field = 0; field < 12; field++) await after("): ", "\r");
    await after("Thanks.");
    await after("> ", "\x03");
    await after("again to quit", "\x03");
    await after("> \r\n");
    expect([await ended(), resultsOf(requests[1])[0]]).toEqual([130, expect.stringContaining("Oolong")]);
  });

  test("research offers the model whose key is set, once, and shows each source", async () => {
    const work = workspace(TEA);
    work.env.GEMINI_API_KEY = "key";
    const first = terminal(work, "research", "tea");
    await first.after("google:gemini-flash-latest", "n");
    await first.after("✓ making.md");
    expect([await first.ended(), JSON.parse(work.read("../home/nova.json"))]).toEqual([0, { model: "none" }]);
    expect(await terminal(work, "research", "tea").ended()).toBe(0);
  });
});
