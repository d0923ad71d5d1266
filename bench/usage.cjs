// Loaded before a measured program, to report what it used together with the workers that it still has.
const { readFileSync } = require("node:fs");

const proc = (file) => readFileSync(`/proc/${file}`, "utf8");

process.on("exit", () => {
  const { userCPUTime, systemCPUTime } = process.resourceUsage();
  const workers = proc(`self/task/${process.pid}/children`).split(" ").filter(Boolean);
  // Fields 14 and 15 of stat are user and system time, in hundredths of a second.
  const ticks = workers.flatMap((pid) => proc(`${pid}/stat`).replace(/.*\) /, "").split(" ").slice(11, 13));
  // getrusage's own peak would include that of the process that started this one.
  const peaks = ["self", ...workers].map((pid) => /VmHWM:\s*(\d+)/.exec(proc(`${pid}/status`))?.[1] ?? 0);
  const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);
  const used = { cpu: (userCPUTime + systemCPUTime) / 1000 + 10 * sum(ticks), mb: sum(peaks) / 1024 };
  process.stderr.write(`\nUSED ${JSON.stringify(used)}\n`);
});
