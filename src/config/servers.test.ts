// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of config files
import { expect, test, vi } from "vitest";
import { workspace } from "../../test/support/workspace.ts";
import { serverConfig } from "./servers.ts";
import { loadSettings } from "./settings.ts";

test.each([
  [
    "claude_desktop_config.json",
    '{ "globalShortcut": "", "mcpServers": { "s": { "command": "go", "env": { "K": "v" } } } }',
  ],
  [
    ".mcp.json",
    '{ "mcpServers": { "s": { "type": "stdio", "command": "${NONE:-go}", "env": { "K": "${MY_KEY}" } } } }',
  ],
  [
    ".claude.json",
    '{ "numStartups": 3, "projects": { "CWD": { "mcpServers": { "s": { "command": "go", "env": { "K": "v" } } } } } }',
  ],
  [
    ".cursor/mcp.json",
    '{ "mcpServers": { "s": { "command": "go", "env": { "K": "${env:MY_KEY}" }, "cwd": "${workspaceFolder}" } } }',
  ],
  [
    ".vscode/mcp.json",
    '{ "inputs": [{ "id": "my-key" }], "servers": { "s": { "type": "stdio", "command": "go", "env": { "K": "${input:my-key}" } } } }',
  ],
  [
    "zed/settings.json",
    '// Zed\n{ "theme": "x", "search": {}, "context_servers": { "s": { "command": { "path": "go", "args": [], "env": { "K": "v" } } }, } }',
  ],
  [
    ".continue/s.yaml",
    "name: x\nmcpServers:\n  - name: s\n    command: go\n    env:\n      K: ${{ secrets.MY_KEY }}\n",
  ],
  ["config.toml", 'model = "o3"\n[mcp_servers.s]\ncommand = "go"\nenv = { K = "v" }\n'],
])("%s gives its servers, and nothing else", async (config, text) => {
  const { cwd, env, write } = workspace({ ".env": "MY_KEY=v" });
  write({ [config]: text.replace("CWD", cwd) });
  const settings = await loadSettings({ cwd, env, config });
  expect(settings.model).toBeUndefined();
  expect(serverConfig(settings.mcpServers.s, settings.env, cwd)).toMatchObject({
    command: "go",
    args: [],
    env: { K: "v" },
    cwd,
    trusted: false,
  });
});

test("the working folder's commands and allow rules need agreement, and are asked about only where they matter", async () => {
  const { cwd, env } = workspace({
    "nova.json": '{ "model": "a:b", "mcpServers": { "s": { "command": "go" } }, "policy": { "allow": ["*"] } }',
  });
  const agree = vi.fn(async () => true);
  expect(await loadSettings({ cwd, env, agree })).toMatchObject({ model: "a:b", policy: { allow: [] } });
  expect([(await loadSettings({ cwd, env, needsServers: true })).mcpServers, agree.mock.calls]).toEqual([{}, []]);
  await loadSettings({ cwd, env, agree, needsServers: true });
  expect(await loadSettings({ cwd, env })).toMatchObject({
    mcpServers: { s: { command: "go" } },
    policy: { allow: ["*"] },
  });
});

test("another host's model is not taken, though its file has no servers yet", async () => {
  const { cwd, env } = workspace({ "config.toml": 'model = "o3"\n' });
  expect((await loadSettings({ cwd, env, config: "config.toml" })).model).toBeUndefined();
});

test("an envFile's variables go to its server, below those of env", () => {
  const { cwd } = workspace({ "keys.env": "\uFEFFA=“file”\r\nB=file\r\n" });
  const entry = { command: "go", envFile: "${workspaceFolder}/keys.env", env: { B: "entry" } };
  expect(serverConfig(entry, {}, cwd).env).toEqual({ A: "file", B: "entry" });
  expect(() => serverConfig({ ...entry, envFile: "none.env" }, {}, cwd)).toThrow("none.env does not exist");
});
