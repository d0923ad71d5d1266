// OAuth for one remote server. The SDK runs the protocol; this keeps its state, and gets the user's consent.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import path from "node:path";
import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import type { ServerConfig } from "../../config/servers.ts";
import { NovaError } from "../../core/errors.ts";
import type { Places } from "../../core/places.ts";
import { readStored, writeStored } from "../../core/stored.ts";
import { sha256 } from "../../core/text.ts";

const WAIT_MS = 5 * 60_000;

/**
 * Sends the user to `url` to sign in. The browser comes back to Nova by itself if it is on this machine; where it is not,
 * this gives the address that the user ended up at. `signal` aborts once either has happened.
 */
export type SignIn = (request: { server: string; url: string; signal: AbortSignal }) => Promise<string | undefined>;

const FORMAT = {
  version: 1,
  schema: z.object({
    client: z.custom<StoredOAuthClientInformation>().optional(),
    tokens: z.custom<StoredOAuthTokens>().optional(),
  }),
};
type Stored = z.infer<typeof FORMAT.schema>;

export class OAuthLogin implements OAuthClientProvider {
  readonly redirectUrl: string;
  readonly clientMetadataUrl?: string;
  readonly #options: NonNullable<ServerConfig["oauth"]>;
  readonly #file: string;
  #attempt: { state?: string; verifier?: string; url?: URL; discovery?: OAuthDiscoveryState } = {};

  constructor({ url = "", oauth = {} }: ServerConfig, places: Places) {
    const id = sha256(url).slice(0, 24);
    this.#options = oauth;
    this.#file = path.join(places.data, "oauth", `${id}.json`);
    this.clientMetadataUrl = oauth.clientMetadataUrl;
    // The address is registered with the client, so a server always gets the same port.
    this.redirectUrl = `http://127.0.0.1:${oauth.callbackPort ?? 20_000 + (Number.parseInt(id.slice(0, 6), 16) % 10_000)}/callback`;
  }

  get clientMetadata(): OAuthClientMetadata {
    const grant_types = ["authorization_code", "refresh_token"];
    return {
      client_name: "Nova",
      redirect_uris: [this.redirectUrl],
      grant_types,
      response_types: ["code"],
      scope: this.#options.scope,
    };
  }

  /** Whether the SDK has asked for the user's consent. */
  get isWaiting(): boolean {
    return this.#attempt.url !== undefined;
  }

  state = (): string => (this.#attempt.state = randomUUID());
  codeVerifier = (): string => this.#attempt.verifier ?? "";
  discoveryState = (): OAuthDiscoveryState | undefined => this.#attempt.discovery;
  tokens = (): StoredOAuthTokens | undefined => this.#stored().tokens;
  saveTokens = (tokens: StoredOAuthTokens): void => this.#save({ tokens });
  saveClientInformation = (client: StoredOAuthClientInformation): void => this.#save({ client });

  saveCodeVerifier(verifier: string): void {
    this.#attempt.verifier = verifier;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.#attempt.discovery = discovery;
  }

  redirectToAuthorization(url: URL): void {
    this.#attempt.url = url;
  }

  clientInformation(): StoredOAuthClientInformation | undefined {
    const { clientId, clientSecret } = this.#options;
    const { client } = this.#stored();
    return clientId
      ? { ...(client?.client_id === clientId && client), client_id: clientId, client_secret: clientSecret }
      : client;
  }

  invalidateCredentials(scope: "all" | "client" | "tokens" | "verifier" | "discovery"): void {
    if (scope === "all" || scope === "client") this.#save({ client: undefined });
    if (scope === "all" || scope === "tokens") this.#save({ tokens: undefined });
    if (scope === "all" || scope === "discovery") this.#attempt.discovery = undefined;
  }

  /** Gets the user's consent, and hands what the authorization server sent back to `finish`. */
  async complete(
    server: string,
    signIn: SignIn | undefined,
    finish: (reply: URLSearchParams) => Promise<void>,
    closed: AbortSignal,
  ): Promise<void> {
    const { url, state } = this.#attempt;
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, closed]);
    const listener = createServer();
    const timer = setTimeout(() => over.abort(), WAIT_MS);
    try {
      if (!signIn || !url) throw new NovaError("it needs you to sign in. Do so once with nova chat or nova call.");
      if (!/^https?:$/.test(url.protocol)) throw new NovaError("its address for signing in is no web page.");
      const reply = await new Promise<URLSearchParams>((resolve, reject) => {
        const replyIn = (address: string): URLSearchParams | undefined => {
          const { searchParams } = new URL(address, this.redirectUrl);
          return searchParams.get("state") === state ? searchParams : undefined;
        };
        listener.on("request", (request, response) => {
          const params = URL.canParse(request.url ?? "", this.redirectUrl) ? replyIn(request.url ?? "") : undefined;
          response.writeHead(params ? 200 : 400, { "content-type": "text/plain" });
          response.end(
            params
              ? "You can close this page, and go back to Nova."
              : "This is not the reply that Nova is waiting for.",
            () => params && resolve(params),
          );
        });
        const ask = async (): Promise<void> => {
          const pasted = (await signIn({ server, url: url.href, signal }))?.trim();
          const params = pasted ? replyIn(pasted) : undefined;
          if (pasted && !params) throw new NovaError("the pasted address is not the reply to this sign-in.");
          if (params) resolve(params);
        };
        // With the port taken, pasting still works.
        const begin = (): unknown => ask().catch(reject);
        listener.once("error", begin).listen(Number(new URL(this.redirectUrl).port), "127.0.0.1", begin);
        signal.addEventListener("abort", () => reject(new NovaError("the sign-in was not finished.")));
      });
      over.abort();
      await finish(reply);
    } finally {
      clearTimeout(timer);
      over.abort();
      listener.close().closeAllConnections();
      // What was discovered holds for one sign-in: a server may move to another authorization server.
      this.#attempt = {};
    }
  }

  #stored(): Stored {
    return readStored(this.#file, FORMAT) ?? {};
  }

  #save(change: Stored): void {
    writeStored(this.#file, FORMAT, { ...this.#stored(), ...change }, { secret: true });
  }
}
