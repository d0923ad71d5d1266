// Host and Origin. A web page can reach this server through a name that its author controls, and that name shows in both.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { refusal } from "./refusal.ts";

const hostnameOf = (url: string): string => URL.parse(url)?.hostname.replace(/^\[|\]$/g, "") ?? "";

export function isLoopback(name: string): boolean {
  const bare = name.replace(/^\[|\]$/g, "");
  return bare === "localhost" || bare === "::1" || (isIP(bare) === 4 && bare.startsWith("127."));
}

/** `host` is where the server listens. Gives the refusal, if a request earns one. */
export function nameCheck(host: string, publicUrl?: URL): (headers: IncomingHttpHeaders) => Response | undefined {
  const own = [host.toLowerCase(), publicUrl && hostnameOf(publicUrl.href)];
  const isOwn = (name: string): boolean => isLoopback(name) || own.includes(name);
  return (headers) => {
    const name = hostnameOf(`http://${headers.host ?? ""}`);
    if (!isOwn(name) && (isLoopback(host) || !isIP(name)))
      return refusal(403, "This server does not answer to that Host. Its operator can name it with --public-url.");
    if (headers.origin !== undefined && !isOwn(hostnameOf(headers.origin)))
      return refusal(403, "This server takes no requests from that Origin.");
    return undefined;
  };
}
