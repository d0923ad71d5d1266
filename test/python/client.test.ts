import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { serveHttp, shop } from "../support/serving.ts";
import { NOVA } from "../support/workspace.ts";

test.each(["stdio", "http"])(
  "Python's mcp client calls a served agent over %s, and approves its refund",
  async (transport) => {
    const { work, writes } = await shop({ policy: { callerApproves: true } });
    const target =
      transport === "http"
        ? [(await serveHttp(work, "shop.ts:bot")).url]
        : [process.execPath, NOVA, "serve", "shop.ts:bot"];
    const args = [path.join(import.meta.dirname, "client.py"), ...target];
    const { stdout } = await promisify(execFile)(process.env.NOVA_TEST_PYTHON, args, { cwd: work.cwd, env: work.env });
    expect([stdout, writes()]).toEqual(["Refunded.\n", ["refund A1"]]);
  },
);
