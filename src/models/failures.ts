// Puts a provider's error into one line for the user.
import { APICallError } from "@ai-sdk/provider";
import { codeOf, messageOf, NovaError, rootCauseOf } from "../core/errors.ts";
import { clip, oneLine } from "../core/text.ts";
import { type Endpoint, PROVIDERS } from "./providers.ts";

/** No call to this model can work until the user changes something: the key, the name or the address. */
export class UnusableModelError extends NovaError {
  override name = "UnusableModelError";
}

/** The prompt is more than the model takes. A shorter one may do. */
export class TooLongError extends NovaError {
  override name = "TooLongError";
}

/** The server cannot be told what shape the reply should have. */
export class NoFormatError extends NovaError {
  override name = "NoFormatError";
}

/** On the wire, where each token of a stream takes up to 300 bytes. */
export const LONGEST_REPLY_MB = 32;

const TOO_LONG =
  /too (large|long)|context[ _](length|window|size|limit)|maximum (context|number of tokens)|token count.*exceeds/i;
const WRONG_KEY = /api[ _-]?key.*(invalid|not valid|expired)|(invalid|incorrect).*api[ _-]?key/i;
const NO_SUCH_MODEL = /model.*(not[ _]found|not exist|deprecated|retired|decommissioned|no longer)|not a valid model/i;

export function explain(thrown: unknown, { id, provider, key }: Endpoint): NovaError {
  // After its retries, the SDK wraps the last error.
  const error = thrown instanceof Error && "lastError" in thrown ? thrown.lastError : thrown;
  if (error instanceof NovaError) return error;
  if (codeOf(rootCauseOf(error)) === "UND_ERR_RES_EXCEEDED_MAX_SIZE")
    return new NovaError(`${id}: its reply passed ${LONGEST_REPLY_MB} MB and had not ended. Check the server.`);
  const { statusCode = 0, responseBody = "" } = APICallError.isInstance(error) ? error : {};
  const said = `${messageOf(error)} ${responseBody}`;
  const words = oneLine(messageOf(error));
  const detail = `${statusCode ? `HTTP ${statusCode}: ` : ""}${clip(key ? words.replaceAll(key, "…") : words, 200)}`;

  // A provider's words on a wrong key quote part of it, so they are left out.
  if (statusCode === 401 || WRONG_KEY.test(said)) {
    return new UnusableModelError(
      `${id}: the key was refused (HTTP ${statusCode}). Check ${PROVIDERS[provider].keys[0]}.`,
    );
  }
  if (statusCode === 402 || statusCode === 403 || /credit balance is too low/i.test(said))
    return new UnusableModelError(`${id}: this key may not use the model (${detail}).`);
  if (statusCode === 404 || statusCode === 410 || (statusCode === 400 && NO_SUCH_MODEL.test(said))) {
    return new UnusableModelError(
      `${id}: there is no such model, or it has been retired (${detail}). Name another with --model.`,
    );
  }
  if (statusCode === 413 || TOO_LONG.test(said))
    return new TooLongError(`${id}: the prompt is too long (${detail}). Set contextTokens in nova.json.`);
  if ([400, 422].includes(statusCode) && /response_format|json_schema|structured output/i.test(said))
    return new NoFormatError(`${id}: ${detail}`);
  return new NovaError(
    statusCode === 429 ? `${id}: still rate limited after waiting (${detail}).` : `${id}: ${detail}`,
  );
}
