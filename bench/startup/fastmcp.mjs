import { FastMCP } from "fastmcp";
import { z } from "zod";

const server = new FastMCP({ name: "peer", version: "1.0.0" });
server.addTool({
  name: "echo",
  description: "Echoes.",
  parameters: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});
await server.start({ transportType: "stdio" });
