import robotsParser from "robots-parser";
import { NovaError } from "../../core/errors.ts";
import { type Client, PRODUCT } from "./client.ts";
import { statusLine } from "./failures.ts";
import { SharedWork } from "./shared-work.ts";

const KEEP_MS = 60 * 60_000;
/** RFC 9309 asks a reader to parse at least this much. */
const PARSED_BYTES = 500 * 1024;
const ADVICE = "To read it all the same, name it in the brief.";

/** Each site's robots.txt, as RFC 9309 has it: a missing file allows everything, and a server's fault nothing. */
export class Robots {
  readonly #rules = new SharedWork<ReturnType<typeof robotsParser>>(KEEP_MS);
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Throws unless Nova may read `url`. */
  async check(url: URL, signal?: AbortSignal): Promise<void> {
    const rules = await this.#rules.get(url.origin, (signal) => this.#fetchRules(url, signal), signal);
    if (rules.isDisallowed(url.href, PRODUCT)) {
      throw new NovaError(`the site's robots.txt asks programs not to read it. ${ADVICE}`);
    }
  }

  async #fetchRules(page: URL, signal: AbortSignal): Promise<ReturnType<typeof robotsParser>> {
    const url = new URL("/robots.txt", page);
    const { status, bytes } = await this.#client.fetch({ url, signal });
    if (status >= 500)
      throw new NovaError(`the site's robots.txt could not be read (${statusLine(status)}). ${ADVICE}`);
    return robotsParser(url.href, status === 200 ? bytes.toString("utf8", 0, PARSED_BYTES) : "");
  }
}
