import { expect } from "vitest";
import { audit, button, choose, shows, tabTo, test, visit } from "../support/browser.ts";
import { filesystem, modern } from "../support/servers.ts";
import { startUi } from "../support/ui.ts";
import { workspace } from "../support/workspace.ts";

const MARKUP = '<img src="/x.png" onerror="alert(1)"><script>alert(2)</script>';
const ODD = `
import { server, tool, asMcpServer } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
const properties = {
  size: { anyOf: [{ type: "integer" }, { type: "null" }] },
  kind: { $ref: "#/$defs/Kind" },
  tags: { type: "array" },
  isHot: { type: "boolean" },
  action: { type: "string" },
  note: { type: "string" },
};
const input = { type: "object", properties, $defs: { Kind: { enum: ["green", "black"] } } };
const tools = [
  tool({ name: "brew", description: ${JSON.stringify(MARKUP)}, input, run: (given) => JSON.stringify(given) }),
  tool({ name: "read_file", description: "Reads.", run: () => "" }),
];
await asMcpServer(server({ name: "odd", tools })).run();
`;

async function openServers(more = {}) {
  const work = workspace({ "odd.mjs": ODD });
  const mcpServers = { files: filesystem(work.cwd), odd: { command: process.execPath, args: ["odd.mjs"] }, ...more };
  work.write({ "servers.json": JSON.stringify({ mcpServers, policy: { deny: ["files__edit_file"] } }) });
  const page = await visit((await startUi(work, "--config", "servers.json")).url);
  await page.getByRole("link", { name: "Servers" }).click();
  await shows(page.locator(".server header"), /files\d+ tools.*odd2 tools/);
  return { work, page };
}

test("the ledger is that of nova inspect, and switches change what a request carries", async () => {
  const { work, page } = await openServers({ broken: { command: "no-such-program" } });
  const { servers, findings } = JSON.parse((await work.nova("inspect", "--config", "servers.json", "--json")).stdout);
  const tokensOf = (server, tool) =>
    servers.find(({ name }) => name === server).tools.find(({ name }) => name === tool).tokens;
  const carried = async () => Number((await page.locator("dd").first().textContent()).replace(",", ""));
  const all = servers.reduce((sum, { tokens = 0 }) => sum + tokens, 0) - tokensOf("files", "edit_file");
  expect(await carried()).toBe(all);
  await shows(page.getByRole("alert"), "no-such-program");
  await audit(page, "servers");

  await choose(page, "Findings");
  await shows(page.getByRole("tabpanel"), findings.find(({ tool }) => tool === "brew").message);
  await audit(page, "findings");
  await choose(page, "Clashes");
  await shows(page.getByRole("tabpanel"), /files__read_file.*odd__read_file.*without prefixesread_file\s+goes to odd/);
  await audit(page, "clashes");

  await tabTo(page.getByRole("switch", { name: "odd__read_file" }));
  await page.keyboard.press("Space");
  await expect.poll(carried).toBe(all - tokensOf("odd", "read_file"));
  await shows(page.getByRole("tabpanel"), "No names clash");
  await page.getByRole("switch", { name: "files", exact: true }).click();
  await expect.poll(carried).toBe(tokensOf("odd", "brew"));
  await choose(page, "Request");
  expect(await page.locator("summary code").allTextContents()).toEqual(["odd__brew"]);
});

test("a tool is called from its form through the gate, which still denies, and a server's question is answered", async () => {
  const { page } = await openServers({ modern: modern() });
  await button(page.getByRole("region", { name: "odd" }), "brew").click();
  await shows(page.locator(".description"), MARKUP);
  await page.getByRole("spinbutton", { name: "size" }).fill("2");
  await page.getByLabel("kind").selectOption("black");
  await page.getByLabel("isHot").selectOption("false");
  await page.getByLabel("action").fill("007");
  await page.getByLabel("tags").fill("[1,");
  await button(page, "Call the tool").click();
  await shows(page.getByRole("alert"), "tags: not valid JSON");
  await page.getByLabel("tags").fill("[1]");
  await button(page, "Call the tool").click();
  await shows(
    page.getByRole("region", { name: "Result" }),
    '{"size":2,"kind":"black","tags":[1],"isHot":false,"action":"007"}',
  );
  await shows(page.getByRole("region", { name: "Messages" }), /Sent to odd.*tools\/call.*Received from odd/s);
  await audit(page, "call");

  await button(page, "edit_file").click();
  await button(page, "Write JSON").click();
  await page.getByLabel("Arguments as JSON").fill('{ "path": "odd.mjs", "edits": [] }');
  await button(page, "Call the tool").click();
  await shows(page.getByRole("alert"), "denied by the policy");

  await button(page, "greet").click();
  await button(page, "Call the tool").click();
  await page.getByRole("region", { name: "The server's question" }).getByRole("textbox").fill("Ada");
  // A look at another tab neither cancels the call nor clears what was typed.
  await choose(page, "Request");
  await choose(page, "Call");
  await button(page, "Answer").click();
  await shows(page.getByRole("region", { name: "Result" }), "Hello, Ada");
});
