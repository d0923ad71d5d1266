import { createHash, timingSafeEqual } from "node:crypto";
import type { AuthInfo } from "@modelcontextprotocol/server";
import { messageOf } from "../../core/errors.ts";
import type { Verify } from "./jwt.ts";
import { refusal } from "./refusal.ts";

/** RFC 9728. */
export const METADATA_PATH = "/.well-known/oauth-protected-resource";
/** All who have the token are one caller. */
const TOKEN_HOLDER = "nova:token";

export interface Credentials {
  token?: string;
  verify?: Verify;
  /** The server's address, as clients know it. */
  resource: URL;
  onError?(error: Error): void;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** From an Authorization header to the caller, whose identity is `clientId`, or to the refusal. */
export function authenticator({ token, verify, resource, onError }: Credentials) {
  const expected = token && digest(token);
  const metadata = new URL(METADATA_PATH + resource.pathname, resource);
  function challenge(message: string, error?: string): Response {
    const fields = ['realm="nova"', error && `error="${error}"`, verify && `resource_metadata="${metadata}"`];
    return refusal(401, message, { "www-authenticate": `Bearer ${fields.filter(Boolean).join(", ")}` });
  }

  return async (header = ""): Promise<AuthInfo | Response> => {
    const given = /^Bearer +(.+)$/i.exec(header)?.[1];
    if (!given) return challenge("This server needs a bearer token.");
    try {
      const clientId = expected && timingSafeEqual(expected, digest(given)) ? TOKEN_HOLDER : await verify?.(given);
      return clientId
        ? { token: given, clientId, scopes: [] }
        : challenge("The token is not valid here.", "invalid_token");
    } catch (error) {
      onError?.(new Error(`The issuer's keys cannot be fetched: ${messageOf(error)}`));
      return refusal(503, "The token cannot be checked just now.", { "retry-after": "5" });
    }
  };
}
