import { UsageError } from "../../core/errors.ts";
import type { Policy } from "../../core/policy.ts";
import type { Tool } from "../../core/tool.ts";
import { Gate, NO_WORKER } from "../../host/gate.ts";
import { verdictByName } from "../../host/policy.ts";
import { databaseUrlOf } from "../../runs/open.ts";
import type { HttpOptions } from "../../serve/http/server.ts";
import { describe } from "../../serve/listing.ts";
import { serveOverStdio } from "../../serve/stdio.ts";
import { divertStdout } from "../../serve/stdout.ts";
import { EXIT, exitSoon, interruption } from "../exit.ts";
import { note, printJson } from "../output.ts";
import { researchOrigin, researchSetup } from "../research-setup.ts";
import { openTargets, type TargetFlags } from "../targets.ts";

interface ServeFlags extends TargetFlags, Pick<HttpOptions, "port" | "host" | "publicUrl" | "a2a"> {
  describe?: boolean;
  policyByHost?: boolean;
  denyInside?: string[];
  jwtIssuer?: string;
  jwtAudience?: string;
  jwksUrl?: string;
}

function httpOptionsFrom(flags: ServeFlags): HttpOptions {
  const { port, host, publicUrl, a2a, jwtIssuer: issuer, jwtAudience: audience, jwksUrl } = flags;
  if (flags.transport !== "http" && [port, host, publicUrl, a2a, issuer].some((flag) => flag !== undefined))
    throw new UsageError("--port, --host, --public-url, --a2a and --jwt-issuer go with --transport http.");
  if (!issuer && (audience || jwksUrl)) throw new UsageError("--jwt-audience and --jwks-url go with --jwt-issuer.");
  return { port, host, publicUrl, a2a, jwt: issuer === undefined ? undefined : { issuer, audience, jwksUrl } };
}

function denyingInside(served: Tool[], deny?: string[]): Policy[] {
  const isServed = (name: string): boolean => served.some((tool) => tool.name === name);
  return deny ? [({ tool: name }) => (isServed(name) ? undefined : verdictByName([{ deny }], { name }))] : [];
}

export async function run(targets: string[], flags: ServeFlags): Promise<number> {
  const http = httpOptionsFrom(flags);
  // A message in plain words cannot drive the eleven tools.
  if (flags.a2a && (targets.length === 0 || targets.includes("research"))) flags.compact = true;
  const setup = await researchSetup(flags);
  const { settings } = setup;
  if (flags.policyByHost) settings.policy = {};
  if (settings.model) (await import("../../models/providers.ts")).checkModels(settings);
  const output = divertStdout();
  const { definition, prepare, close } = await openTargets(targets, setup, flags, process.cwd());
  const gate = new Gate(
    definition.tools,
    settings,
    researchOrigin({ ...flags, model: settings.model }, targets),
    denyingInside(definition.tools, flags.denyInside),
  );
  const onError = ({ message }: Error): void => note(`nova: ${message}`);
  try {
    if (flags.describe) {
      output.restore();
      printJson(describe(definition, gate));
    } else if (flags.transport === "http") {
      const { serveOverHttp } = await import("../../serve/http/server.ts");
      const { url, closed } = await serveOverHttp(definition, gate, settings, {
        ...http,
        signal: interruption(),
        onError,
      });
      note(`Serving MCP at ${url}${flags.a2a ? ` and A2A at ${new URL("a2a", url)}` : ""}`);
      if (databaseUrlOf(settings) && !(await (await gate.dispatcher()).hasWorkers())) note(NO_WORKER);
      prepare();
      await closed;
    } else {
      if (process.stdin.isTTY)
        note("Serving MCP on stdin and stdout. A host starts this command itself; Ctrl-C stops it.");
      prepare();
      const { replyWithinMs } = settings;
      await serveOverStdio(definition, gate, { output: output.stream, signal: interruption(), replyWithinMs, onError });
    }
  } finally {
    await close();
    gate.close();
  }
  return exitSoon(EXIT.done);
}
