#!/usr/bin/env node
import module from "node:module";

// A desktop host may start Nova with another Node than the shell's, on which it would fail in some obscure way.
if (Number.parseInt(process.versions.node, 10) < 26) {
  process.stderr.write(`nova: needs Node 26 or later, and ${process.execPath} is ${process.version}.\n`);
  process.exit(1);
}

// Compiled code is kept between runs. That applies only to what is loaded afterwards, hence the import().
module.enableCompileCache();
const { main } = await import("./main.ts");
await main(process.argv.slice(2));
