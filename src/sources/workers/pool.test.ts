import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { book } from "../../../test/support/pdf.ts";
import { ConversionLimitError, LIMITS } from "./limits.ts";
import { WorkerPool } from "./pool.ts";

const jobOf = (pages) => ({ format: "pdf", input: { name: "a.pdf", bytes: book(pages) } });
const [SHORT, LONG] = [jobOf(1), jobOf(5000)];
const onLinux = test.runIf(process.platform === "linux");

const workersOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8")
    .split(" ")
    .filter((child) => child && commandOf(child).includes("convert-worker"));

/** Empty once the process has ended. */
function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

/** Node's arguments for a program that converts a book, and says when it has begun and ended. */
function programFor(pages) {
  const source = `
    import { convert } from ${JSON.stringify(new URL("../convert.ts", import.meta.url).href)};
    import { book } from ${JSON.stringify(new URL("../../../test/support/pdf.ts", import.meta.url).href)};
    await convert({ name: "a.pdf", bytes: book(1) });
    const done = convert({ name: "a.pdf", bytes: book(${pages}) });
    setTimeout(() => console.log("begun"), 300);
    console.log((await done).locators.length);`;
  return ["--input-type=module", "--eval", source];
}

test("a file that takes too long is stopped", async () => {
  const pool = new WorkerPool(1, { ...LIMITS, seconds: 0.2 });
  const error = await pool.run(LONG).catch((error) => error);
  expect(error).toBeInstanceOf(ConversionLimitError);
  expect(error.message).toMatch(/took over 0.2 s/);
});

test("a file that needs too much memory fails alone", async () => {
  const pool = new WorkerPool(1, { ...LIMITS, megabytes: 160 });
  const [long, short] = await Promise.allSettled([pool.run(LONG), pool.run(SHORT)]);
  expect(long.reason).toBeInstanceOf(ConversionLimitError);
  expect(long.reason.message).toMatch(/over 160 MB/);
  expect(short.value.markdown).toContain("Night 1");
});

test("an abort ends a running job and a waiting one, and the pool goes on", async () => {
  const pool = new WorkerPool(1, LIMITS);
  const signal = AbortSignal.timeout(100);
  const results = await Promise.allSettled([pool.run(LONG, signal), pool.run(LONG, signal), pool.run(SHORT)]);
  expect(results.map(({ reason, value }) => reason?.name ?? value.kind)).toEqual([
    "TimeoutError",
    "TimeoutError",
    "pdf",
  ]);
});

onLinux("a worker is used again, holds no secret, and is replaced when it dies", async () => {
  vi.stubEnv("SOME_API_KEY", "secret");
  const before = workersOf(process.pid);
  const pool = new WorkerPool(2, LIMITS);
  await pool.run(SHORT);
  await pool.run(SHORT);
  const started = workersOf(process.pid).filter((pid) => !before.includes(pid));
  expect(started).toHaveLength(1);
  expect(readFileSync(`/proc/${started[0]}/environ`, "utf8")).not.toContain("SOME_API_KEY");

  const running = pool.run(LONG);
  process.kill(Number(started[0]), "SIGKILL");
  await expect(running).rejects.toThrow(/reader stopped/);
  expect((await pool.run(SHORT)).kind).toBe("pdf");
});

test("idle workers do not keep a program from ending", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, programFor(2), { timeout: 25_000 });
  expect(stdout).toMatch(/^2$/m);
});

onLinux("a busy worker dies with its parent", async () => {
  const parent = spawn(process.execPath, programFor(9000));
  await once(parent.stdout, "data");
  const [worker] = workersOf(parent.pid);
  expect(commandOf(worker)).toContain("convert-worker");
  parent.kill("SIGKILL");
  await expect.poll(() => commandOf(worker), { timeout: 3000 }).toBe("");
});

test("many jobs may wait on one signal without a warning", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  const [pool, { signal }] = [new WorkerPool(1, LIMITS), new AbortController()];
  await Promise.all(Array.from({ length: 12 }, () => pool.run(SHORT, signal)));
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});
