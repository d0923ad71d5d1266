// The build puts this in place of the MCP client's shims for Node, to leave Ajv out, as serve/sdk-shims.ts does.
export { ResultValidator as DefaultJsonSchemaValidator } from "./result-validator.ts";

export const CORS_IS_POSSIBLE = false;
