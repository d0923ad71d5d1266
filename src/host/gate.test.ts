import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { bareSettings } from "../../test/support/sources.ts";
import { workspace } from "../../test/support/workspace.ts";
import { placesFor } from "../core/places.ts";
import { openRunLog } from "../runs/open.ts";
import { Gate } from "./gate.ts";

const toolOf = (name, handle, effects = "write") => ({
  name,
  description: name,
  effects,
  input: z.object({ n: z.number().default(0) }),
  handle,
});

function home() {
  const places = placesFor(workspace().env);
  const gateOf = (tools, policy = {}) => {
    const gate = new Gate(tools, bareSettings({ places, policy }), { module: "test" });
    onTestFinished(() => gate.close());
    return gate;
  };
  const stored = async (id) => {
    const log = await openRunLog({ env: {}, places });
    onTestFinished(() => log.close());
    return log.get(id);
  };
  return { places, gateOf, stored };
}

test("a read stores no run, bad input runs nothing, and the list holds no handler", async () => {
  const { gateOf, places } = home();
  const run = vi.fn(async ({ n }) => n + 1);
  const gate = gateOf([toolOf("add", run, "read")]);
  expect(await gate.call("add", { n: "1" })).toMatchObject({
    status: "failed",
    badInput: true,
    error: expect.stringContaining("add: n:"),
  });
  expect(await gate.call("add", { n: 1 })).toEqual({ status: "done", output: 2 });
  expect([run.mock.calls.length, existsSync(places.data), "handle" in gate.list()[0]]).toEqual([1, false, false]);
});

test("a deadline or a cancellation ends the call, and aborts the tool's signal", async () => {
  const signals = [];
  const gate = home().gateOf([toolOf("hang", (_, { signal }) => new Promise(() => signals.push(signal)), "read")], {
    timeoutMs: 200,
  });
  expect(await gate.call("hang", {})).toMatchObject({ status: "failed", error: "hang: not done after 0.2 s." });
  expect(await gate.call("hang", {}, { signal: AbortSignal.timeout(50) })).toMatchObject({ status: "cancelled" });
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});

test("a resumed run repeats no finished call or step, in whatever order they ended", async () => {
  const { gateOf, stored } = home();
  const ran = [];
  const write = toolOf("write", async ({ n }) => ran.push(await sleep(20 - n * 10, n)) && n);
  const send = toolOf("send", async () => ran.push("send"));
  const chain = toolOf("chain", async (_, context) => {
    await context.step("once", () => ran.push("step"));
    const [first, , second] = await Promise.all([
      context.call(write, { n: 1 }),
      context.call(send, {}),
      context.call(write, { n: 2 }),
    ]);
    return [first, second, await context.confirm("Sure?")];
  });
  const gate = () => gateOf([chain], { ask: ["send"] });

  const first = await gate().call("chain", {});
  expect([first.pause.tool, ran]).toEqual(["send", ["step", 2, 1]]);
  const atFirstPause = await stored(first.run);
  expect(await gate().resume(atFirstPause, { approved: true })).toMatchObject({ pause: { question: "Sure?" } });
  // The same approval, sent again, must not answer the next question.
  await expect(gate().resume(atFirstPause, { approved: true })).rejects.toThrow("not waiting");
  expect(await gate().resume(await stored(first.run), { approved: false })).toMatchObject({
    status: "done",
    output: [1, 2, false],
  });
  expect(ran).toEqual(["step", 2, 1, "send"]);
});

test("a tool that catches its pause gets no further", async () => {
  const after = vi.fn();
  const chain = toolOf("chain", async (_, context) => {
    await context.confirm("Sure?").catch(() => {});
    await context.step("after", after).catch(() => {});
    return "done anyway";
  });
  expect(await home().gateOf([chain]).call("chain", {})).toMatchObject({ status: "paused" });
  expect(after).not.toHaveBeenCalled();
});

test.each([
  ["a deny rule added meanwhile beats an approval", { deny: ["s*"] }, true],
  ["a refusal holds although the rule has been lifted", {}, false],
])("%s", async (_, policy, approved) => {
  const { gateOf, stored } = home();
  const send = toolOf("send", vi.fn());
  const { run } = await gateOf([send], { ask: ["*"], allow: ["send"] }).call("send", {});
  expect(await gateOf([send], policy).resume(await stored(run), { approved })).toMatchObject({ status: "denied" });
  expect(send.handle).not.toHaveBeenCalled();
});
