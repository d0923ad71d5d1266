import { FastMCP } from "fastmcp";
import { z } from "zod";

const server = new FastMCP({ name: "peer", version: "1.0.0" });
server.addTool({
  name: "echo",
  description: "Echoes.",
  parameters: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});
const httpStream = { host: "127.0.0.1", port: Number(process.argv[2]), stateless: true, enableJsonResponse: true };
await server.start({ transportType: "httpStream", httpStream });
