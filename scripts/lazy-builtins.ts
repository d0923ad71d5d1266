import { isBuiltin } from "node:module";
import type { Rolldown } from "tsdown";

const PREFIX = "\0builtin:";

/**
 * An ESM import of one of Node's own modules runs every lazy getter on it, and so loads streams, Web Crypto and more
 * that a command never uses. This takes the modules from `process.getBuiltinModule`, which leaves the getters alone.
 * Commander asks for child_process, and with it the network stack, only for a kind of subcommand that Nova has none of.
 */
export function lazyBuiltins(): Rolldown.Plugin {
  return {
    name: "lazy-builtins",
    resolveId: {
      order: "pre",
      handler(id, importer = "") {
        if (!isBuiltin(id) || /\.d\.[cm]?ts$/.test(importer) || importer.startsWith("\0")) return null;
        const isUnused = id === "node:child_process" && /[/\\]commander[/\\]/.test(importer);
        return PREFIX + (isUnused ? "" : id.replace(/^node:/, ""));
      },
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null;
      const name = id.slice(PREFIX.length);
      return `module.exports = ${name ? `process.getBuiltinModule("node:${name}")` : "{}"};`;
    },
  };
}
