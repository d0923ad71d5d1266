// Loaded before a measured program, to report what it used.
process.on("exit", () => {
  const { userCPUTime, systemCPUTime } = process.resourceUsage();
  // getrusage's own peak would include that of the process that started this one.
  const kilobytes = /VmHWM:\s*(\d+)/.exec(require("node:fs").readFileSync("/proc/self/status", "utf8"))[1];
  process.stderr.write(
    `\nUSED ${JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1000, mb: kilobytes / 1024 })}\n`,
  );
});
