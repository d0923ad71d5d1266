import type { ServerEntry } from "../../config/servers.ts";
import type { SettingsOptions } from "../../config/settings.ts";
import { NovaError } from "../../core/errors.ts";
import type { Tool } from "../../core/tool.ts";
import type { Connection } from "./connection.ts";
import type { SignIn } from "./oauth.ts";

export interface ConnectOptions {
  settings?: Pick<SettingsOptions, "cwd" | "env">;
  /** Without it, a server that needs a sign-in fails, unless Nova has its tokens already. */
  signIn?: SignIn;
  /** A server has failed, or is being started again. */
  onNotice?(message: string): void;
}

export interface Connected {
  /** Named `SERVER__TOOL`, as they are now. Give an agent `() => connected.tools` to follow changes. */
  readonly tools: Tool[];
  servers: Connection[];
  close(): Promise<void>;
}

/**
 * Connects to MCP servers: those given, as in `mcpServers`; those of any host's config file; or those of nova.json.
 * It throws only if none of them can be reached.
 */
export async function connect(
  servers?: Record<string, ServerEntry> | string,
  options: ConnectOptions = {},
): Promise<Connected> {
  const [{ loadSettings }, { Connections, configuredServers }] = await Promise.all([
    import("../../config/settings.ts"),
    import("./connections.ts"),
  ]);
  const given =
    typeof servers === "object" ? ((servers.mcpServers ?? servers) as Record<string, ServerEntry>) : undefined;
  const config = typeof servers === "string" ? servers : undefined;
  const settings = await loadSettings({ ...options.settings, config, needsServers: !given, warn: options.onNotice });
  // `"nova": {}` switches the chat's built-in server on, and names nothing to connect to.
  const { nova, ...others } = settings.mcpServers ?? {};
  const configured = nova?.command || nova?.url ? { nova, ...others } : others;
  const specs = configuredServers(given ?? configured, settings, options.settings?.cwd ?? process.cwd());
  const connections = new Connections(specs, { ...options, places: settings.places });
  await connections.settled;
  if (!connections.servers.some(({ state }) => state === "ready")) {
    const reasons = connections.servers.map(({ name, error = "it is switched off." }) => `${name}: ${error}`);
    throw new NovaError(
      reasons.join("\n") || "No servers are configured. Pass them to connect(), or name their config file.",
    );
  }
  return {
    get tools() {
      return connections.tools();
    },
    servers: connections.servers,
    close: () => connections.close(),
  };
}
