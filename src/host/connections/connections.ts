import { isSwitchedOff, type ServerEntry, serverConfig } from "../../config/servers.ts";
import type { Settings } from "../../config/settings.ts";
import type { Tool } from "../../core/tool.ts";
import { Connection, type ConnectionOptions, type ServerSpec } from "./connection.ts";

export interface ConfiguredServer extends ServerSpec {
  /** It is listed, but not started. */
  off?: boolean;
}

export function configuredServers(
  entries: Record<string, ServerEntry>,
  { env }: Settings,
  cwd: string,
): ConfiguredServer[] {
  return Object.entries(entries).map(([name, entry]) => ({
    name,
    target: () => serverConfig(entry, env, cwd),
    off: isSwitchedOff(entry),
  }));
}

/** Servers side by side. One that fails or hangs holds up no other. */
export class Connections {
  readonly servers: Connection[];
  /** When each has connected or failed. */
  readonly settled: Promise<unknown>;

  constructor(specs: ConfiguredServer[], options: ConnectionOptions) {
    this.servers = specs.map((spec) => new Connection(spec, options));
    this.settled = Promise.all(this.servers.map((server, at) => specs[at]?.off || server.start()));
  }

  /** As they are now, in the order of the config. */
  tools = (): Tool[] => this.servers.flatMap(({ tools }) => tools);

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
  }
}
