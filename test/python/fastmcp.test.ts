import path from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.ts";

test("Nova calls a tool of Python's FastMCP, and reads its resource", async () => {
  // It would otherwise look for a newer release of itself.
  const env = { FASTMCP_CHECK_FOR_UPDATES: "off" };
  const python = {
    command: process.env.NOVA_TEST_PYTHON,
    args: [path.join(import.meta.dirname, "fastmcp_server.py")],
    env,
  };
  const work = workspace({}, { mcpServers: { python } });
  expect(await work.nova("call", "python__add", '{ "a": 2, "b": 3 }')).toMatchObject({
    code: 0,
    stdout: "5\n",
    stderr: expect.stringContaining("halfway"),
  });

  const chat = work.nova("chat");
  chat.child.stdin.end("/resource/notes://tea\n");
  expect((await chat).stdout).toContain("A note on tea.");
});
