import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "web/**/*.test.ts", "test/**/*.test.ts"],
    // These need a Python with test/python/requirements.txt installed.
    exclude: process.env.NOVA_TEST_PYTHON ? ["**/node_modules/**"] : ["**/node_modules/**", "test/python/**"],
    expect: { poll: { timeout: 20_000 } },
    testTimeout: 60_000,
  },
});
