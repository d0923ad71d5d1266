// The A2A SDK's client, held to the origin that the user configured.
import { AgentCard } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { NovaError } from "../../../core/errors.ts";
import { currentTrace } from "../../../core/trace.ts";

const CARD_PATH = ".well-known/agent-card.json";
const MOST_REDIRECTS = 3;
const LONGEST_REPLY = 64_000_000;
const legacyCompat = { enabled: true };

function bounded(response: Response): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LONGEST_REPLY) throw new NovaError("its reply is over 64 MB.");
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}

/**
 * A card chooses the path, and never the host, which could otherwise be any that this machine can reach. That also
 * suits the many agents whose cards say `localhost` from behind a proxy.
 */
function fetchFrom({ origin }: URL, own: Record<string, string> = {}): typeof fetch {
  return async (given, init) => {
    const headers = new Headers(init?.headers);
    for (const [name, value] of Object.entries({ ...currentTrace(), ...own })) headers.set(name, value);
    const named = new URL(String(given), origin);
    let url = Object.assign(new URL(origin), { pathname: named.pathname, search: named.search });
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await fetch(url, { ...init, headers, redirect: "manual" });
      const { status } = response;
      const location = status >= 300 && status < 400 && response.headers.get("location");
      if (status === 404 && named.origin !== origin)
        throw new NovaError(`its card points to ${named.origin}. If you trust that address, make it the url.`);
      if (status === 401) throw new NovaError("it needs a valid key (HTTP 401). Give one under headers.");
      if (!location) return bounded(response);
      await response.body?.cancel();
      url = new URL(location, url);
      if (url.origin !== origin)
        throw new NovaError(`it redirects to ${url.origin}. If you trust that address, make it the url.`);
    }
    throw new NovaError("it redirects in a loop.");
  };
}

/** `url` is the card's own address, the agent's, or its server's. */
async function cardAt(url: URL, get: typeof fetch, signal: AbortSignal): Promise<AgentCard> {
  const below = `${url.pathname.replace(/\/$/, "")}/${CARD_PATH}`;
  const paths = url.pathname.endsWith(".json") ? [url.pathname] : [...new Set([below, `/${CARD_PATH}`])];
  for (const path of paths) {
    const response = await get(url.origin + path + url.search, { signal, headers: { "a2a-version": "1.0" } });
    const text = await response.text();
    if (response.status === 404 || (response.ok && !text.trimStart().startsWith("{"))) continue;
    if (!response.ok) throw new NovaError(`its agent card cannot be fetched (HTTP ${response.status}).`);
    const given = JSON.parse(text);
    // The resolver translates a card of version 0.3, but leaves the omitted fields of a newer one undefined.
    if (given.supportedInterfaces) return AgentCard.fromJSON(given);
    if (given.url) return new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(given);
  }
  throw new NovaError(`there is no agent card at ${paths.join(" or ")}.`);
}

export async function openAgent(
  url: string,
  headers: Record<string, string> | undefined,
  signal: AbortSignal,
): Promise<{ card: AgentCard; client: Client }> {
  const fetchImpl = fetchFrom(new URL(url), headers);
  const card = await cardAt(new URL(url), fetchImpl, signal);
  const transports = [JsonRpcTransportFactory, RestTransportFactory].map(
    (Kind) => new Kind({ fetchImpl, legacyCompat }),
  );
  return { card, client: await new ClientFactory({ transports }).createFromAgentCard(card) };
}
