// The page and its API, on loopback.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { codeOf, messageOf, UsageError } from "../../core/errors.ts";
import { isLoopback } from "../http/names.ts";
import type { ResearchOptions } from "./actions.ts";
import { asset, contentPolicy, page } from "./assets.ts";
import { researchApi } from "./research.ts";
import { type RunsOptions, runsApi } from "./runs.ts";
import { type ServersOptions, serversApi } from "./servers.ts";

const HOST = "127.0.0.1";
const USUAL_PORT = 8731;
const MOST_BYTES = 4_000_000;

const HEADERS = {
  "content-security-policy": contentPolicy(
    "script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'",
  ),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
};

export interface UiOptions {
  port?: number;
  research: ResearchOptions;
  runs: RunsOptions;
  servers: ServersOptions;
}

/** Another port of this machine is another origin, and is refused like any. */
const ownPageOnly: MiddlewareHandler = async (c, next) => {
  const [host = "", origin] = [c.req.header("host"), c.req.header("origin")];
  if (!isLoopback(URL.parse(`http://${host}`)?.hostname ?? ""))
    return c.json({ error: "nova ui does not answer to that Host." }, 403, HEADERS);
  if (origin !== undefined && origin !== `http://${host}`)
    return c.json({ error: "nova ui takes no requests from that Origin." }, 403, HEADERS);
  await next();
  for (const [name, value] of Object.entries(HEADERS)) c.res.headers.set(name, value);
  return undefined;
};

/** With no port given, the usual one or else any that is free. */
async function listen(server: Server, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, HOST), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const isTaken = codeOf(error) === "EADDRINUSE";
    if (isTaken && port === undefined) return listen(server, 0);
    const reason = isTaken ? "it is in use" : messageOf(error);
    throw new UsageError(`Cannot listen on port ${port ?? USUAL_PORT}: ${reason}. Choose another with --port.`);
  }
}

/** The token is in the address's fragment, which a browser sends nowhere: in no request line and no Referer. */
export async function serveUi(options: UiOptions): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(24).toString("base64url");
  const apis = {
    research: researchApi(options.research),
    runs: runsApi(options.runs),
    servers: serversApi(options.servers),
  };
  const shell = page(
    '<title>Nova</title>\n<link rel="stylesheet" href="/style.css">\n<script type="module" src="/app.js"></script>',
    "",
  );
  const tooLarge = { error: `That is over the limit of ${MOST_BYTES / 1e6} MB.` };

  const app = new Hono()
    .use(ownPageOnly)
    .get("/", (c) => c.html(shell))
    .get("/app.js", (c) => c.body(asset("app.js"), 200, { "content-type": "text/javascript; charset=utf-8" }))
    .get("/style.css", (c) => c.body(asset("style.css"), 200, { "content-type": "text/css; charset=utf-8" }))
    .use("/api/*", bearerAuth({ token }), bodyLimit({ maxSize: MOST_BYTES, onError: (c) => c.json(tooLarge, 413) }))
    .onError((error, c) => {
      if (error instanceof HTTPException) return c.json({ error: "Open the address that nova ui printed." }, 401);
      return c.json({ error: messageOf(error) }, error instanceof UsageError ? 400 : 500);
    });
  for (const [name, { routes }] of Object.entries(apis)) app.route(`/api/${name}`, routes);

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const port = await listen(server, options.port);
  return {
    url: `http://${HOST}:${port}/#token=${token}`,
    async close() {
      server.close();
      await Promise.all(Object.values(apis).map((api) => api.close()));
      server.closeAllConnections();
    },
  };
}
