import { STATUS_CODES } from "node:http";
import { codeOf, messageOf, NovaError } from "../../core/errors.ts";
import { MEGABYTE } from "../readers/input.ts";
import { cleanLine } from "../readers/markup.ts";
import { PrivateAddressError, portOf } from "./address.ts";

export const SAVE_A_COPY = "Save a copy from your browser, and name that file.";

export class TooLargeError extends NovaError {
  override name = "TooLargeError";

  constructor(maxBytes: number) {
    super(`it is larger than ${Math.round(maxBytes / MEGABYTE)} MB, the limit for this download. ${SAVE_A_COPY}`);
  }
}

/** A connection that broke, which another try may well mend. */
export class DroppedError extends NovaError {
  override name = "DroppedError";
}

/** Puts a failure of the network into the user's words. */
export function explain(
  error: unknown,
  { url, silenceMs }: { url: URL; silenceMs: number },
  mayBeProxied = false,
): NovaError {
  if (error instanceof PrivateAddressError) {
    const allow = `--allow-host ${url.hostname}:${portOf(url)}`;
    return new PrivateAddressError(`refused: ${url.host} is a private or local address. To read it, pass ${allow}.`);
  }
  if (error instanceof NovaError) return error;

  const code = codeOf(error) ?? "";
  const options = { cause: error };
  if (mayBeProxied && /^(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|UND_ERR_ABORTED)$/.test(code))
    return new NovaError(
      `${url.host} was not reached (${cleanLine(messageOf(error))}). Check the address, HTTPS_PROXY and NO_PROXY.`,
      options,
    );
  switch (code) {
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return new NovaError(`the host ${url.hostname} was not found. Check the address and your connection.`, options);
    case "ECONNREFUSED":
      return new NovaError(`${url.host} refused the connection. Check the address, and that it is up.`, options);
    case "ETIMEDOUT":
    case "UND_ERR_CONNECT_TIMEOUT":
      return new NovaError(`timed out connecting to ${url.host}. Check your connection, or try later.`, options);
    case "UND_ERR_HEADERS_TIMEOUT":
    case "UND_ERR_BODY_TIMEOUT":
      return new NovaError(`timed out: ${url.host} sent nothing for ${silenceMs / 1000} s. Try again later.`, options);
    case "ECONNRESET":
    case "EPIPE":
    case "UND_ERR_SOCKET":
    case "UND_ERR_RES_CONTENT_LENGTH_MISMATCH":
      return new DroppedError(`${url.host} closed the connection before it had answered in full. Try again.`, options);
  }
  const detail = cleanLine(messageOf(error)) || code;
  if (/CERT|SIGNATURE/.test(code)) {
    const advice = "If your organisation issued it, name its authority's file in NODE_EXTRA_CA_CERTS.";
    return new NovaError(`the certificate of ${url.host} cannot be trusted (${detail}). ${advice}`, options);
  }
  return new NovaError(`the request to ${url.host} failed (${detail}).`, options);
}

/** Such as `HTTP 404 Not Found`. The server's own wording is not used. */
export function statusLine(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/** Why a page that answered with this status was not read. */
export function statusFailure(status: number): NovaError {
  let advice = "Check the address.";
  if ([401, 402, 407].includes(status)) advice = `It needs a login. ${SAVE_A_COPY}`;
  else if ([403, 451, 999].includes(status)) advice = `The site turns programs away, or needs a login. ${SAVE_A_COPY}`;
  else if (status >= 500) advice = "Try again later.";
  return new NovaError(`${statusLine(status)}. ${advice}`);
}
