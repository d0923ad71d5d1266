import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startTravelAgent } from "./support/a2a-agent.ts";
import { resultsOf, startChatModel } from "./support/chat-model.ts";
import { workspace } from "./support/workspace.ts";

const hostOf = (url, more = {}, config = {}) =>
  workspace({}, { ...config, mcpServers: { travel: { type: "a2a", url, ...more } } });
const ask = (work, input, ...flags) => work.nova("call", "travel__ask", JSON.stringify(input), ...flags);

test.each([false, true])(
  "a remote agent's question pauses the run, and the answer goes to its task (0.3: %s)",
  async (isLegacy) => {
    const { url, heard } = await startTravelAgent({ isLegacy });
    const work = hostOf(url);
    const paused = await ask(work, { input: "book" }, "--json");
    const { run, pause } = JSON.parse(paused.stdout);
    expect([paused.code, pause.question]).toEqual([3, "travel asks: Which day?"]);

    const { code, stdout } = await work.nova("resume", run, "--input", "Friday");
    expect(stdout).toContain(`Booked for Friday.\n{"seat":7}\n[ticket.pdf: ${url}/ticket.pdf]`);
    expect([code, heard]).toEqual([0, ["book", "Friday"]]);
  },
);

test("a model is shown the card, needs approval to call the agent, and can go on with a conversation", async () => {
  const { url, heard } = await startTravelAgent();
  const { config, requests } = await startChatModel((request) => {
    const [first, second] = resultsOf(request);
    const conversation = /"conversation":"(.*?)"/.exec(first ?? "")?.[1];
    return second ? "Done." : [["travel__ask", { input: "hello", conversation }]];
  });
  const work = hostOf(url, { trusted: true }, config);
  expect([(await work.nova("chat", "-p", "Greet it.")).code, heard]).toEqual([3, []]);
  expect(requests[0].tools[0].function.description).toMatch(/Travel.*Books trips.*Booking: Finds a train/s);

  const allowed = hostOf(url, {}, { ...config, policy: { allow: ["travel__*"] } });
  expect((await allowed.nova("chat", "-p", "Greet it.")).stdout).toContain("Done.");
  const [first, second] = resultsOf(requests.at(-1));
  expect(first).toMatch(/Hello in [\w-]{36}\./);
  expect(second).toBe(first);
});

test("a failed task fails the call, and a question that is declined cancels the task", async () => {
  const { url, cancelled } = await startTravelAgent();
  const work = hostOf(url);
  expect(await ask(work, { input: "fail" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("travel: its task failed. No trains."),
  });
  const { run } = JSON.parse((await ask(work, { input: "book" }, "--json")).stdout);
  expect([(await work.nova("resume", run, "--deny")).code, cancelled.length]).toEqual([1, 1]);
});

test("Ctrl-C cancels the task; after a crash or an outage, the same task is followed", async () => {
  const { url, heard, cancelled, state } = await startTravelAgent();
  const work = hostOf(url);
  async function stopped(input, signal) {
    const running = ask(work, { input });
    await new Promise((resolve) => running.child.stderr.on("data", (text) => text.includes("Looking.") && resolve()));
    running.child.kill(signal);
    return running;
  }
  state.isHeld = true;
  expect([(await stopped("Monday", "SIGINT")).code, cancelled.length]).toEqual([130, 1]);

  await stopped("Tuesday", "SIGKILL");
  const [{ id }] = JSON.parse((await work.nova("runs", "--json")).stdout);
  const resumed = work.nova("resume", id);
  await new Promise((resolve) => resumed.child.stderr.on("data", (text) => text.includes("Looking.") && resolve()));
  Object.assign(state, { isDown: true, isHeld: false });
  await sleep(300);
  state.isDown = false;
  expect((await resumed).stdout).toContain("Booked for Tuesday.");
  expect(heard).toEqual(["Monday", "Tuesday"]);
});

test("a card cannot send Nova or its key to another server", async () => {
  const other = await startTravelAgent();
  const { url, requests } = await startTravelAgent({ cardOrigin: other.url });
  const { code } = await ask(hostOf(`${url}/rpc`, { headers: { "x-key": "sesame" } }), { input: "Friday" });
  expect([code, other.requests]).toEqual([0, []]);
  expect(new Set(requests.map(({ headers }) => headers["x-key"]))).toEqual(new Set(["sesame"]));
});

test("an address with no card, and an entry with no address, say so", async () => {
  const { url } = await startTravelAgent();
  expect((await ask(hostOf(`${url}/card.json`), { input: "hello" })).stderr).toContain(
    "travel: there is no agent card at /card.json.",
  );
  expect((await ask(hostOf(undefined, { command: "node" }), { input: "hello" })).stderr).toContain("needs a url");
});
