import type * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import { type Client, RateLimitError, type Reply } from "../net/client.ts";
import { bearer, callService, parseReply, type ServiceRequest } from "../net/service.ts";
import { keyOf } from "../services.ts";

/** Only the API counts against the hourly allowance. A configured base stands in for all these hosts. */
export const HOSTS = {
  api: "https://api.github.com",
  raw: "https://raw.githubusercontent.com",
  media: "https://media.githubusercontent.com",
  archive: "https://codeload.github.com",
};

const API_HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };

/** A secondary rate limit may come with no header, and GitHub then asks for a minute's wait. */
function retryAfter({ bytes }: Reply): number | undefined {
  return bytes.includes("secondary rate limit") ? 60 : undefined;
}

export function tokenOf(client: Client): string | undefined {
  return keyOf(client.settings, "github");
}

export async function ask(client: Client, host: keyof typeof HOSTS, request: ServiceRequest): Promise<Reply> {
  const token = tokenOf(client);
  const headers = host === "api" ? API_HEADERS : {};
  try {
    return await callService(client, "github", {
      base: HOSTS[host],
      headers,
      credentials: bearer(token),
      retryAfter,
      ...request,
    });
  } catch (error) {
    if (error instanceof RateLimitError && !token) error.message += " For a higher limit, set GITHUB_TOKEN.";
    throw error;
  }
}

export function bodyOf<T>(client: Client, reply: Reply, shape: z.ZodType<T>, what: string): T {
  if (reply.status === 404) throw notFound(client, what);
  return parseReply(client, "github", reply, shape);
}

/** GitHub answers the same for what does not exist and what the asker may not see. */
export function notFound(client: Client, what: string): NovaError {
  const advice = tokenOf(client) ? ", and that GITHUB_TOKEN may read it" : ". If it is private, set GITHUB_TOKEN";
  return new NovaError(`GitHub has no such ${what} (HTTP 404). Check the address${advice}.`);
}
