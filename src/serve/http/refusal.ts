/** An HTTP error, with a body that an MCP client can show. */
export function refusal(status: number, message: string, headers?: Record<string, string>, code = -32000): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}
