import { createServer } from "node:http";
import { createTool } from "@mastra/core/tools";
import { MCPServer } from "@mastra/mcp";
import { z } from "zod";

const echo = createTool({
  id: "echo",
  description: "Echoes.",
  inputSchema: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});
const server = new MCPServer({ name: "peer", version: "1.0.0", tools: { echo } });
createServer((req, res) =>
  server.startHTTP({ url: new URL(req.url, "http://127.0.0.1"), httpPath: "/mcp", req, res }),
).listen(Number(process.argv[2]), "127.0.0.1");
