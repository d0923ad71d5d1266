// A run log that has been in use for a long time.
import path from "node:path";
import { turnStatements } from "../../src/runs/conversations.ts";
import { RunLog } from "../../src/runs/log.ts";
import { entryStatement, newRunId } from "../../src/runs/run.ts";
import { openSqlite } from "../../src/runs/sqlite.ts";
import { MIGRATIONS } from "../../src/runs/tables.ts";
import { folderWith } from "../command.ts";
import { startScriptedModel } from "../scripted-model.ts";
import { type Case, command, type Used } from "./measure.ts";
import { many, sentence } from "./prose.ts";

const MODEL = await startScriptedModel(sentence);

/** Each is a chat's turn with four entries, in conversations of ten. */
async function fill(home: string, runs: number): Promise<void> {
  const log = new RunLog(openSqlite(path.join(home, "runs.db"), MIGRATIONS));
  for (let at = 0; at < runs; at++) {
    const [id, input, output] = [newRunId(), sentence(), sentence()];
    const entries = many(4, (step) => entryStatement(id, { type: "step", key: `chat/${step}`, value: output }));
    const turn = turnStatements({ agent: "chat", id: `${Math.floor(at / 10)}` }, { run: id, call: "chat" }, [
      input,
      output,
    ]);
    const hold = await log.create(id, { tool: "chat", input: { input }, origin: { module: "chat" } }, []);
    if (hold) await log.write(hold, { statements: [...entries, ...turn], outcome: { status: "done", output } });
  }
  log.close();
}

async function measure(size: number): Promise<Record<string, Used>> {
  const home = folderWith({ "nova.json": '{ "policy": { "ask": ["chat"] } }' });
  await fill(home, size);
  const env = { ...MODEL, NOVA_HOME: home };
  const paused = await command(["chat", "--continue", "-p", "Hello", "--json"], { env, code: 3 });
  return {
    "`chat --continue -p`, to a pause": paused,
    "`runs`": await command(["runs"], { env }),
    "`runs --paused`": await command(["runs", "--paused"], { env }),
    "`resume`": await command(["resume", JSON.parse(paused.stdout).run, "--approve"], { env }),
    "`runs --prune`, of none": await command(["runs", "--prune", "1d"], { env }),
    "`runs --prune`, of all": await command(["runs", "--prune", "0s"], { env }),
  };
}

export const RUNS: Case[] = [{ name: "runs", unit: "stored runs", sizes: [10, 10_000, 100_000], measure }];
