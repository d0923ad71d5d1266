import { text as readAll } from "node:stream/consumers";
import { parseJson } from "../../config/file.ts";
import { NovaError } from "../../core/errors.ts";
import { Connections } from "../../host/connections/connections.ts";
import { Gate } from "../../host/gate.ts";
import { byHand } from "../../host/scope.ts";
import { type HostFlags, type HostOrigin, serversFor, signInBy } from "../hosting.ts";
import { isInteractive, note, noteMessage } from "../output.ts";
import { researchSetup } from "../research-setup.ts";
import { askLine, drive, reportResult } from "../run.ts";

/** Connects only to the server that the name says; for a bare name, to all. */
export async function withGateFor<T>(name: string, origin: HostOrigin, work: (gate: Gate) => Promise<T>): Promise<T> {
  const { cwd, flags } = origin.options;
  const setup = await researchSetup(flags, cwd, true);
  const all = serversFor(setup, flags, cwd);
  const named = all.filter((server) => name.startsWith(`${server.name}__`));
  const servers = (named.length > 0 ? named : all).map((server) => ({ ...server, off: server.off && !server.builtIn }));
  const signIn = signInBy(note, isInteractive() ? askLine : undefined);
  const connections = new Connections(servers, {
    places: setup.settings.places,
    signIn,
    trace: flags.trace ? noteMessage : undefined,
    onNotice: named.length > 0 ? undefined : note,
  });
  const gate = new Gate(connections.tools, setup.settings, origin);
  try {
    await connections.settled;
    const down = connections.servers.find(({ state }) => state !== "ready");
    if (down && named.length > 0 && !gate.has(name))
      throw new NovaError(`${down.name}: ${down.error ?? "it is switched off in the config."}`);
    return await work(gate);
  } finally {
    await connections.close();
    gate.close();
  }
}

export async function run(name: string, given: string | undefined, flags: HostFlags): Promise<number> {
  const input = parseJson("the arguments", given === "-" ? await readAll(process.stdin) : (given ?? ""));
  const origin: HostOrigin = { module: "call", options: { cwd: process.cwd(), flags } };
  const result = await withGateFor(name, origin, (gate) =>
    drive(
      (caller) => gate.call(name, input, byHand(caller)),
      () => true,
    ),
  );
  return reportResult(result, flags.json);
}
