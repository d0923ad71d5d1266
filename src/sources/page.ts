import { Parser } from "htmlparser2";
import { NovaError } from "../core/errors.ts";
import { convert } from "./convert.ts";
import type { Content, Document } from "./document.ts";
import { NeedsJavaScriptError } from "./html/read.ts";
import { standingOf } from "./net/address.ts";
import { type Client, type Reply, type Request, validatorsOf } from "./net/client.ts";
import { SAVE_A_COPY, statusFailure } from "./net/failures.ts";
import { unescaped } from "./reference.ts";
import { stamp } from "./stamp.ts";

const ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8";
const NEEDS_JAVASCRIPT = `the page is empty until JavaScript runs. ${SAVE_A_COPY} Or set "firecrawl": true in nova.json.`;
const MAX_FORWARDS = 3;
/** A page that only forwards the reader is no longer than this. */
const MAX_FORWARDING_BYTES = 4096;

/** Reads whatever an address serves: a web page, a PDF or any other format. */
export async function readPage(client: Client, origin: string, request: Request): Promise<Document | "unchanged"> {
  const reply = await fetchPage(client, request);
  if (reply.status === 304 && request.validators) return "unchanged";
  if (reply.headers["cf-mitigated"] === "challenge") throw new NovaError(`the site shows a bot check. ${SAVE_A_COPY}`);
  if (reply.status !== 200 && reply.status !== 203) throw statusFailure(reply.status);

  const url = reply.url.href.replace(/#.*/, "");
  try {
    return stamp(await convertReply(reply, request.signal), { origin, url, validators: validatorsOf(reply) });
  } catch (error) {
    if (!(error instanceof NeedsJavaScriptError)) throw error;
    if (!client.settings.firecrawl) throw new NeedsJavaScriptError(NEEDS_JAVASCRIPT, { cause: error });
    // A private page's address stays off the hosted service, which could not reach it anyway.
    if (!client.settings.services.firecrawl?.url && (await standingOf(reply.url)) !== "public") throw error;
    const { renderPage } = await import("./firecrawl.ts");
    // No validators: the shell stays the same when what it shows changes.
    return stamp(await renderPage(client, url, request.signal), { origin, url });
  }
}

export function convertReply(reply: Reply, signal?: AbortSignal): Promise<Content> {
  const { bytes, url, headers } = reply;
  const offered = /filename\*?=(?:utf-8'')?"?([^";]+)/i.exec(headers["content-disposition"] ?? "")?.[1];
  const name = unescaped(offered ?? url.pathname.slice(url.pathname.lastIndexOf("/") + 1));
  return convert({ bytes, name, url: url.href, contentType: headers["content-type"] }, signal);
}

/** Static sites cannot redirect, so they leave a stub with `<meta http-equiv="refresh">` where a page has moved. */
async function fetchPage(client: Client, request: Request): Promise<Reply> {
  let url = request.url;
  for (let forwards = 0; forwards <= MAX_FORWARDS; forwards++) {
    const reply = await client.fetch({ ...request, url, headers: { accept: ACCEPT } });
    const target = forwardingTarget(reply);
    if (!target) return reply;
    url = target;
  }
  throw new NovaError(`it forwards to another page more than ${MAX_FORWARDS} times. Check the address.`);
}

function forwardingTarget({ status, headers, bytes, url }: Reply): URL | undefined {
  if (status !== 200 || bytes.length > MAX_FORWARDING_BYTES || !headers["content-type"]?.includes("html")) return;
  let written: string | undefined;
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    if (name !== "meta" || attributes["http-equiv"]?.toLowerCase() !== "refresh") return;
    written ??= /^\s*[0-5]\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(attributes.content ?? "")?.[1];
  };
  new Parser({ onopentag }).end(bytes.toString());
  const target = written && URL.parse(written, url);
  return target && target.href !== url.href ? target : undefined;
}
