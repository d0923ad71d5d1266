import { isBuiltin } from "node:module";
import type { Rolldown } from "tsdown";

const PREFIX = "\0builtin:";

/**
 * An ESM import of one of Node's own modules runs every lazy getter on it, and so loads streams, Web Crypto and more
 * that a command never uses. This takes the modules from `process.getBuiltinModule`, which leaves the getters alone.
 */
export function lazyBuiltins(): Rolldown.Plugin {
  return {
    name: "lazy-builtins",
    resolveId: {
      order: "pre",
      handler(id, importer = "") {
        if (!isBuiltin(id) || /\.d\.[cm]?ts$/.test(importer) || importer.startsWith("\0")) return null;
        return PREFIX + id.replace(/^node:/, "");
      },
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null;
      return `module.exports = process.getBuiltinModule("node:${id.slice(PREFIX.length)}");`;
    },
  };
}
