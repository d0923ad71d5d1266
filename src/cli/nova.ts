#!/usr/bin/env node
import module from "node:module";

// Node 22 and later keep compiled code between runs. It applies only to what is loaded afterwards, hence the import().
(module as { enableCompileCache?: () => void }).enableCompileCache?.();
const { main } = await import("./main.ts");
await main(process.argv.slice(2));
