import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { usePostgres } from "../../test/support/cluster.ts";
import { hasServers, query } from "../../test/support/postgres.ts";
import { workspace } from "../../test/support/workspace.ts";
import { resultStatement, turnStatements } from "./conversations.ts";
import { RunLog } from "./log.ts";
import { openPostgres } from "./postgres.ts";
import { prune } from "./prune.ts";
import { entryStatement } from "./run.ts";
import { openSqlite } from "./sqlite.ts";
import { MIGRATIONS } from "./tables.ts";

const postgres = usePostgres();

const HEAD = { tool: "look", input: { order: "A1" }, origin: { module: "test" } };
const PAUSED = { status: "paused", pause: { kind: "confirm", key: "look/1", question: "Sure?" } };
const DONE = { status: "done", output: "Seen." };
const step = (run, key, value) => entryStatement(run, { type: "step", key, value });
const jobOf = (id) => ({ id, send: async () => {} });

/** Each makes a new, empty database, and gives a way to open it. */
const STORES = {
  async SQLite() {
    const file = path.join(workspace().cwd, "runs.db");
    return async (migrations) => openSqlite(file, migrations);
  },
  async PostgreSQL() {
    const url = await postgres().database();
    return (migrations) => openPostgres(url, migrations);
  },
};

describe.each(Object.keys(STORES).slice(0, hasServers ? 2 : 1))("on %s", (name) => {
  async function store() {
    const openSql = await STORES[name]();
    const open = async (migrations = MIGRATIONS) => {
      const log = new RunLog(await openSql(migrations));
      onTestFinished(() => log.close());
      return log;
    };
    const log = await open();
    const ended = async (id, outcome, statements = []) =>
      log.write(await log.create(id, HEAD, []), { statements, outcome });
    return { log, open, ended };
  }

  test("any JSON comes back as it went in", async () => {
    const { log } = await store();
    let runs = 0;
    const awkward = fc.constantFrom("\0", "\uD800", "$1 ?2 '; --", "\\u0000");
    const json = fc
      .oneof(fc.jsonValue({ stringUnit: "binary" }), awkward)
      .map((one) => JSON.parse(JSON.stringify(one)));
    await fc.assert(
      fc.property(json, async (value) => {
        const id = `run${runs++}`;
        const hold = await log.create(id, { ...HEAD, input: value }, [step(id, "a", value)]);
        await log.write(hold, { statements: [step(id, "b", value)], outcome: { status: "done", output: value } });
        const [{ input, outcome }, entries] = [await log.get(id), await log.entries(id)];
        expect([input, outcome.output, ...entries.map((entry) => entry.value)]).toEqual(Array(4).fill(value));
      }),
      { seed: 10, numRuns: 60 },
    );
  });

  test("of many who answer a pause at once, one gets the run", async () => {
    const { log, open, ended } = await store();
    await ended("one", PAUSED);
    const [run, other] = [await log.get("one"), await open()];
    expect(await log.claim(run)).toBeUndefined();
    const holds = await Promise.all([log, other, log, other].map((one) => one.claim(run, { approved: true })));
    expect(holds.filter(Boolean)).toHaveLength(1);
    expect(await log.entries("one")).toMatchObject([{ type: "answer", key: "look/1" }]);
    expect(await log.get("one")).toMatchObject({ status: "running", outcome: undefined });
  });

  test("a worker that comes back late can neither write nor take the run again", async () => {
    const { log } = await store();
    await log.create("one", HEAD, [], jobOf("job"));
    expect(await log.get("one")).toMatchObject({ status: "queued", isForWorkers: true });
    const [late, next] = [await log.takeJob("one", "job", 1), await log.takeJob("one", "job", 2)];
    expect(await log.write(late, { statements: [step("one", "late")], outcome: DONE })).toBe(false);
    expect(await log.takeJob("one", "job", 1)).toBeUndefined();
    expect(await log.write(next, { statements: [step("one", "next")], outcome: PAUSED })).toBe(true);
    // Nor can the job, handed out once more, pass the pause or take what is now the next job's.
    expect(await log.takeJob("one", "job", 3)).toBeUndefined();
    await log.claim(await log.get("one"), { approved: true }, jobOf("later"));
    expect(await log.takeJob("one", "job", 4)).toBeUndefined();
    expect((await log.entries("one")).map(({ key }) => key)).toEqual(["next", "look/1"]);
  });

  test("a write that is sent twice is made once", async () => {
    const { log } = await store();
    const hold = await log.create("one", HEAD, []);
    for (const same of [{ ...hold }, hold])
      expect(await log.write(same, { statements: [step("one", "a")] })).toBe(true);
    expect(await log.entries("one")).toHaveLength(1);
    expect(await log.create("one", HEAD, [step("one", "b")])).toBeUndefined();
  });

  test("cancelling wakes whoever waits, stops the holder's writes, and leaves an ended run alone", async () => {
    const { log, open, ended } = await store();
    const hold = await log.create("one", HEAD, []);
    await log.write(hold, { statements: [], progress: "Half way" });
    const [other, words] = [await open(), []];
    const settled = other.settled("one", undefined, (word) => words.push(word) && log.cancel("one"));
    expect([(await settled).status, words]).toEqual(["cancelled", ["Half way"]]);
    expect(await log.write(hold, { statements: [], outcome: DONE })).toBe(false);
    await ended("two", DONE);
    await log.cancel("two");
    expect((await log.get("two")).outcome).toEqual(DONE);
  });

  test("a run that its holder has left is interrupted, and can be taken over once", async () => {
    const { log } = await store();
    log.release(await log.create("one", HEAD, []));
    const run = await log.get("one");
    expect(run.status).toBe("interrupted");
    expect([await log.claim(run), await log.claim(run)].map(Boolean)).toEqual([true, false]);
  });

  test("a conversation is its caller's, and a replayed turn keeps its place", async () => {
    const { log } = await store();
    const key = { owner: "ada", agent: "bot", id: "here-1" };
    const hold = await log.create("one", HEAD, []);
    for (const [call, text] of [
      ["a", "draft"],
      ["b", "second"],
      ["a", "first"],
    ])
      await log.write(hold, { statements: turnStatements(key, { run: "one", call }, [text]) });
    const said = async (whose, call) =>
      (await log.conversations.load(whose, { run: "one", call })).turns.flatMap(({ messages }) => messages);
    expect([await said(key, "c"), await said(key, "b"), await said({ ...key, owner: "bo" }, "c")]).toEqual([
      ["first", "second"],
      ["first"],
      [],
    ]);
    const latest = (id) => log.conversations.latest({ ...key, id });
    expect([await latest("here"), await latest("there")]).toEqual(["here-1", undefined]);
    const { turns } = await log.conversations.load(key, { run: "one", call: "c" });
    await log.conversations.saveSummary(key, "So far", turns[0].seq);
    expect(await log.conversations.load(key, { run: "one", call: "c" })).toEqual({
      summary: "So far",
      turns: turns.slice(1),
    });
  });

  test("pruning takes what has ended and is old, and nothing that a waiting run needs", async () => {
    const { log, ended } = await store();
    const turn = (run) => turnStatements({ agent: "bot", id: run }, { run, call: "bot" }, ["Hello"]);
    await ended("done", DONE, [step("done", "a"), ...turn("done"), resultStatement("long", "Text")]);
    await ended("paused", PAUSED, [step("paused", "a"), ...turn("paused")]);
    expect(await prune(log, new Date(Date.now() - 60_000))).toEqual({ runs: 0, conversations: 0, results: 0 });
    expect((await log.list(9, "paused")).map(({ id }) => id)).toEqual(["paused"]);
    expect(await prune(log, new Date(Date.now() + 60_000))).toEqual({ runs: 1, conversations: 1, results: 1 });
    expect(await log.sql.rows("SELECT run FROM entries UNION ALL SELECT run FROM turns")).toEqual(
      Array(2).fill({ run: "paused" }),
    );
  });

  test("a migration runs once and keeps the runs, a failed one changes nothing, and a newer format is refused", async () => {
    const { open, ended } = await store();
    await ended("one", DONE);
    await expect(open([...MIGRATIONS, () => "ALTER TABLE runs ADD note TEXT; nonsense"])).rejects.toThrow("syntax");
    const next = [...MIGRATIONS, () => "ALTER TABLE runs ADD note TEXT"];
    const [migrated] = await Promise.all([open(next), open(next), open(next)]);
    expect((await migrated.get("one")).outcome).toEqual(DONE);
    await expect(open()).rejects.toThrow(/newer/);
  });
});

test.skipIf(!hasServers)("a job that cannot be sent leaves no run, and a write waits out a crash", async () => {
  const url = await postgres().database();
  const log = new RunLog(await openPostgres(url, MIGRATIONS));
  await expect(log.create("one", HEAD, [], { id: "job", send: (send) => send("nonsense") })).rejects.toThrow("syntax");
  const hold = await log.create("one", HEAD, []);
  const [, isWritten] = await Promise.all([
    postgres().crash(500),
    log.write(hold, { statements: [step("one", "a")], outcome: DONE }),
  ]);
  expect([isWritten, await query(url, "SELECT key FROM nova.entries")]).toEqual([true, [{ key: "a" }]]);
});

const WRITER = `
  const database = new (require("node:sqlite").DatabaseSync)(process.argv[1]);
  database.exec("BEGIN IMMEDIATE");
  console.log("locked");
  setTimeout(() => database.close(), 300);`;

test("a new SQLite log waits for another process that is making it", async () => {
  const file = path.join(workspace().cwd, "runs.db");
  const writer = spawn(process.execPath, ["-e", WRITER, file]);
  await once(writer.stdout, "data");
  const log = new RunLog(openSqlite(file, MIGRATIONS));
  await log.create("one", HEAD, []);
  expect((await log.get("one")).tool).toBe("look");
  log.close();
});
