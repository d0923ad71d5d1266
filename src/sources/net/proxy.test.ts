import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { bareSettings } from "../../../test/support/sources.ts";
import { Client } from "./client.ts";

// The only name that resolves leads to this machine.
vi.mock("node:dns", () => ({
  lookup: (name, _, callback) =>
    name === "inside.test"
      ? callback(null, [{ address: "127.0.0.1", family: 4 }])
      : callback(Object.assign(new Error("unknown"), { code: "ENOTFOUND" })),
}));
afterEach(() => vi.unstubAllEnvs());

async function behindProxy() {
  const asked = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    asked.push([url, headers["proxy-authorization"]]);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("https_proxy", `ann:hunter2@127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "direct.test");
  const client = new Client(bareSettings());
  onTestFinished(() => client.close().then(() => void proxy.close()));
  return { asked, failure: (url) => client.fetch({ url: new URL(url) }).catch(({ message }) => message) };
}

test("an https address goes through the proxy, whose refusal is told without its password", async () => {
  const { asked, failure } = await behindProxy();
  expect(await failure("https://tea.test/")).toMatch(/^(?!.*hunter2).*403.*HTTPS_PROXY/);
  expect(asked).toEqual([["tea.test:443", `Basic ${btoa("ann:hunter2")}`]]);
});

test("the proxy is not asked for a private name, plain http, or what NO_PROXY names", async () => {
  const { asked, failure } = await behindProxy();
  expect(await failure("https://inside.test/")).toContain("private or local");
  expect(await failure("http://tea.test/")).toContain("was not found");
  expect(await failure("https://direct.test/")).toContain("was not reached");
  expect(asked).toEqual([]);
});
