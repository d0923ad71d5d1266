import path from "node:path";
import { defineConfig } from "tsdown";
import { lazyBuiltins } from "./scripts/lazy-builtins.ts";
import { notices } from "./scripts/notices.ts";

// Everything but the native and WebAssembly packages is bundled, and split at each `import()`: a command reads a few
// files instead of thousands, and only those that it needs.
export default defineConfig({
  entry: { nova: "src/cli/nova.ts", index: "src/index.ts", "convert-worker": "src/sources/workers/main.ts" },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: true,
  shims: true,
  // Less to parse at each start. Names stay, so a stack trace can still be read.
  minify: { compress: true, mangle: false, codegen: { removeWhitespace: true } },
  alias: {
    // Its default build hides its `require` calls from the bundler, and fails at run time.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    "@modelcontextprotocol/server/_shims": path.resolve("src/serve/sdk-shims.ts"),
    "@modelcontextprotocol/client/_shims": path.resolve("src/host/connections/sdk-shims.ts"),
  },
  // Each file costs as much to open as many kilobytes do to parse, so the small ones that all commands need go together.
  outputOptions: {
    codeSplitting: {
      groups: [{ name: "base", test: /^\0builtin:|src.(core.(errors|text|tool|version)|config.services)\.ts$/ }],
    },
  },
  plugins: [lazyBuiltins(), notices()],
  // Zod is a dependency so that the examples can import it. Nova itself starts sooner on a bundled copy.
  deps: { onlyBundle: false, alwaysBundle: [/^zod\b/] },
});
