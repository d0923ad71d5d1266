// Each TypeScript block of these pages is a file. It is run, and must print what its comments say.
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { startChatModel, toolNames } from "./support/chat-model.ts";
import { example } from "./support/serving.ts";
import { NOVA, workspace } from "./support/workspace.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const pages = ["library", "serving"].map((name) => readFileSync(path.join(ROOT, "docs", `${name}.md`), "utf8"));
const blocks = [...pages.join("").matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code);
const files = Object.fromEntries(blocks.map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]));

test.skipIf(process.platform === "win32").each(Object.keys(files).filter((name) => !/^export /m.test(files[name])))(
  "%s runs",
  async (name) => {
    const { config } = await startChatModel((request) =>
      toolNames(request).includes("final_answer") ? [["final_answer", { urgent: true }]] : "Five days.\n",
    );
    const nova = `#!/bin/sh\nexec "${process.execPath}" "${NOVA}" "$@"`;
    const work = workspace({ ...files, "package.json": '{ "type": "module" }', "bin/nova": nova }, config);
    const here = (file) => path.join(work.cwd, file);
    chmodSync(here("bin/nova"), 0o755);
    Object.assign(work.env, { PATH: here("bin"), HOME: here("..") });
    mkdirSync(here("node_modules"));
    symlinkSync(ROOT, here("node_modules/nova-agent"));
    symlinkSync(example("handbook"), here("handbook"));
    for (const needed of ["zod", "tsx"])
      symlinkSync(path.join(ROOT, "node_modules", needed), here(`node_modules/${needed}`));

    const running = work.node("--import", "tsx", name);
    running.child.stdin.end();
    const { code, stdout, stderr } = await running;
    const promised = [...files[name].matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
    expect({ code, stderr, lines: stdout.split("\n") }).toEqual({
      code: 0,
      stderr: "",
      lines: expect.arrayContaining(promised),
    });
  },
);
