import path from "node:path";
import { defineConfig } from "tsdown";
import { lazyBuiltins } from "./scripts/lazy-builtins.ts";
import { notices } from "./scripts/notices.ts";
import { unusedImports } from "./scripts/unused-imports.ts";
import { web } from "./scripts/web.ts";

const inPage = new Set<string>();

// Everything but the native and WebAssembly packages is bundled, and split at each `import()`: a command reads a few
// files instead of thousands, and only those that it needs.
export default defineConfig({
  entry: { nova: "src/cli/nova.ts", index: "src/index.ts", "convert-worker": "src/sources/workers/main.ts" },
  platform: "node",
  target: "node26",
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
  // Each file costs as much to open as many kilobytes do to parse, so small ones that load together go together.
  outputOptions: {
    codeSplitting: {
      includeDependenciesRecursively: false,
      groups: [
        {
          name: "base",
          test: /^\0builtin:|^(?!.*node_modules).*package\.json$|src.(core.(content|errors|event|links|policy|research-files|root|schema|text|tool|trace|version)|config.services)\.ts$/,
        },
        {
          name: "gate",
          test: /src.(host.(?!policy-service|remembered|worker)[\w-]+|runs.(journal|open|pause|run)|models.meter)\.ts$/,
        },
        {
          name: "serve",
          test: /src.serve.(asking|calls|client|listing|mcp|progress|resources|results|stdio|tool-call)\.ts$/,
        },
        // The SDK's index holds its HTTP transports, which a server on stdio must not load.
        { name: "sdk-http", test: /modelcontextprotocol.server.dist.index\.mjs$/ },
        { name: "sdk", test: /modelcontextprotocol.server.dist.[\w-]+\.mjs$|src.serve.sdk-shims/ },
      ],
    },
  },
  inputOptions: { preserveEntrySignatures: "allow-extension" },
  plugins: [unusedImports(), lazyBuiltins(), web(inPage), notices(inPage)],
  // Zod is a dependency so that the examples can import it. Nova itself starts sooner on a bundled copy.
  deps: { onlyBundle: false, alwaysBundle: [/^zod\b/] },
});
