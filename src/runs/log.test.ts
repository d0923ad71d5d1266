import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../../test/support/workspace.ts";
import { openRunLog } from "./open.ts";

const WRITER = `
  const database = new (require("@photostructure/sqlite").DatabaseSync)(process.argv[1]);
  database.exec("BEGIN IMMEDIATE");
  console.log("locked");
  setTimeout(() => database.close(), 300);`;

test("a new log waits for another process that is making it", async () => {
  const data = workspace().cwd;
  const file = path.join(data, "runs.db");
  const writer = spawn(process.execPath, ["-e", WRITER, file]);
  await once(writer.stdout, "data");
  const log = await openRunLog({ env: {}, places: { data } });
  await log.create("one", { tool: "look", input: {}, origin: { module: "test" } }, []);
  expect((await log.get("one")).tool).toBe("look");
  log.close();
});
