import { expect, test } from "vitest";
import { redacted } from "./trace.ts";

const KEY = "swordfish-42";

test.each([
  { args: ["--token", KEY] },
  { args: [`--api-key=${KEY}`] },
  { args: ["--header", `Authorization: Bearer ${KEY}`] },
  { args: [`postgres://me:${KEY}@db/shop`] },
  { url: `https://example.com/mcp?apiKey=${KEY}` },
  { env: { GITHUB_PAT: KEY } },
  { env: { DB_PASS: KEY } },
  { env: { A_KEY: "swordf", B_KEY: KEY } },
  { headers: { "X-Thing": `Bearer ${KEY}` } },
])("the key in %j is hidden wherever it comes back", (config) => {
  expect(redacted({ text: `Refused ${KEY}.` }, { args: [], ...config })).toBe('{"text":"Refused [secret]."}');
});

test("a secret is hidden in a list, and in JSON that is given as text", () => {
  const message = { tokens: [KEY], text: JSON.stringify({ user: "me", password: KEY, said: `"${KEY}"!` }) };
  expect(redacted(message, { args: [], env: { A_KEY: `"${KEY}"!` } })).not.toContain(KEY);
});

test("schemas, paths and progress tokens are left to be read", () => {
  const message = { progressToken: "first", properties: { password: { type: "string" } }, path: "/srv/files" };
  expect(redacted(message, { args: ["--root", "/srv/files"], env: { PATH: "/srv/files" } })).toBe(
    JSON.stringify(message),
  );
});
