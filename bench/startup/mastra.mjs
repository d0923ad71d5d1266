import { createTool } from "@mastra/core/tools";
import { MCPServer } from "@mastra/mcp";
import { z } from "zod";

const echo = createTool({
  id: "echo",
  description: "Echoes.",
  inputSchema: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});
await new MCPServer({ name: "peer", version: "1.0.0", tools: { echo } }).startStdio();
