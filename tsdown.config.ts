import { defineConfig } from "tsdown";

// Everything but the native and WebAssembly packages is bundled, and split at each `import()`: a command reads a few
// files instead of thousands, and only those that it needs.
export default defineConfig({
  entry: { nova: "src/cli/nova.ts", index: "src/index.ts", "convert-worker": "src/sources/workers/main.ts" },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: true,
  shims: true,
  // Its default build hides its `require` calls from the bundler, and fails at run time.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  deps: { onlyBundle: false },
});
