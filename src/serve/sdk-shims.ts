// The build puts this in place of the MCP SDK's shims for Node. Those load Ajv, which is a third of the server's code
// and checks only the replies to elicitations; the SDK's other validator does that at a seventh of the size.
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";

// Importing node:process would touch every lazy property that it has.
export const process: NodeJS.Process = globalThis.process;
