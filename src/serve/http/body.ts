import type { IncomingMessage } from "node:http";
import { PARSE_ERROR } from "@modelcontextprotocol/server";
import { refusal } from "./refusal.ts";

/** Gives nothing as soon as the body is known to be too large. The rest is dropped as it comes. */
function bytesOf(incoming: IncomingMessage, most: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers["content-length"]) > most) return resolve(undefined);
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > most) resolve(undefined);
      else chunks.push(chunk);
    });
    incoming.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** Read from Node's own stream, which costs a fraction of what a web stream does. */
export async function jsonOf(incoming: IncomingMessage, most: number): Promise<{ value: unknown } | Response> {
  try {
    const bytes = await bytesOf(incoming, most);
    return bytes ? { value: JSON.parse(bytes.toString()) } : refusal(413, `A request may be ${most} bytes at most.`);
  } catch {
    return refusal(400, "The request's body is not JSON.", undefined, PARSE_ERROR);
  }
}
