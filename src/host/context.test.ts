import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { bareSettings } from "../../test/support/sources.ts";
import { workspace } from "../../test/support/workspace.ts";
import { placesFor } from "../core/places.ts";
import { Gate } from "./gate.ts";

const toolOf = (name, handle, effects = "write") => ({ name, description: name, effects, input: z.any(), handle });

function gateOf(handle, effects) {
  const settings = bareSettings({ places: placesFor(workspace().env), policy: {} });
  const gate = new Gate([{ ...toolOf("outer", handle, effects), inner: {} }], settings, { module: "test" });
  onTestFinished(() => gate.close());
  const answer = async ({ run }, approved) => gate.resume(await (await gate.log()).get(run), { approved });
  return { start: (caller) => gate.call("outer", {}, caller), answer };
}

test("a call after a step is not mistaken for the same call inside it", async () => {
  let count = 0;
  const next = toolOf("next", async () => ++count);
  const { start, answer } = gateOf(async (_, context) => {
    const inside = await context.step("first", () => context.call(next, {}));
    await context.confirm("Go on?");
    return [inside, await context.call(next, {})];
  });
  expect(await answer(await start(), true)).toMatchObject({ status: "done", output: [1, 2] });
});

test("a question inside a step is refused", async () => {
  const { start } = gateOf((_, context) => context.step("both", () => context.confirm("Sure?")));
  expect(await start()).toMatchObject({ status: "failed", error: expect.stringContaining("inside a step") });
});

test("a replay that would repeat a write with other arguments asks first", async () => {
  const send = vi.fn(async () => "sent");
  let clock = 0;
  const { start, answer } = gateOf(async (_, context) => {
    await context.call(toolOf("send", send), { at: Math.min(clock++, 1) });
    return context.confirm("Done?");
  });
  const second = await answer(await start(), true);
  expect(second.pause.question).toContain("other arguments");
  expect([(await answer(second, false)).status, send.mock.calls.length]).toEqual(["denied", 1]);
});

test("a step gives the same value and the same error on a replay as at first", async () => {
  const seen = [];
  const { start, answer } = gateOf(async (_, context) => {
    const missing = () => Promise.reject(Object.assign(new TypeError("No file."), { code: "ENOENT" }));
    const { name, code, message } = await context.step("read", missing).catch((error) => error);
    seen.push([name, code, message, await context.step("date", () => new Date(0))]);
    return context.confirm("Go on?");
  });
  await answer(await start(), true);
  expect(seen).toEqual(Array(2).fill(["TypeError", "ENOENT", "No file.", "1970-01-01T00:00:00.000Z"]));
});

test("a read may not call a write", async () => {
  const write = vi.fn();
  const { start } = gateOf((_, context) => context.call(toolOf("erase", write), {}), "read");
  expect(await start()).toMatchObject({ status: "denied", error: expect.stringContaining("declared a read") });
  expect(write).not.toHaveBeenCalled();
});

test("a call to a tool that does not exist is reported like any other", async () => {
  const events = [];
  await gateOf((_, context) => context.attempt("invented", {})).start({ emit: (event) => events.push(event) });
  expect(events.find(({ tool }) => tool === "invented")).toMatchObject({
    type: "tool-end",
    outcome: { status: "failed" },
  });
});
