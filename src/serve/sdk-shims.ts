// The build puts this in place of the MCP SDK's shims for Node. Those load Ajv, which is a third of the server's code
// and serves only `elicitInput`. Nova asks through `input_required` results instead, and the gate checks tools' input.
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("The MCP server is built without a JSON Schema validator. Use core/schema.ts.");
  }
}

// Importing node:process would touch every lazy property that it has.
export const process: NodeJS.Process = globalThis.process;
