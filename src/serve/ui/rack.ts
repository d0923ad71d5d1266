// The user's servers, with the switches that the page has set. Those last until the command ends, and change no config.
import { DEFAULT_TOOL_SEARCH_TOKENS } from "../../agent/toolbox.ts";
import type { Settings } from "../../config/settings.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import type { JsonSchema } from "../../core/schema.ts";
import type { Tool } from "../../core/tool.ts";
import { resolve } from "../../host/catalogue.ts";
import type { Connection } from "../../host/connections/connection.ts";
import { type ConfiguredServer, Connections } from "../../host/connections/connections.ts";
import type { Trace } from "../../host/connections/trace.ts";
import { Gate } from "../../host/gate.ts";
import { ledgerOf, type Offering } from "../../inspect/ledger.ts";
import { type Clash, clashesIn, type Finding, lint } from "../../inspect/lint.ts";
import { type Price, pricesOf } from "../../inspect/prices.ts";
import type { Origin } from "../../runs/log.ts";

export interface ToolView {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  tokens: number;
  isOn: boolean;
  /** A rule of the policy denies it, so no request carries it. */
  isDenied: boolean;
}

export interface ServerView {
  name: string;
  isOn: boolean;
  state: Connection["state"];
  error?: string;
  signIn?: string;
  /** Of the tools that a request carries. */
  tokens: number;
  tools: ToolView[];
}

export interface RackView {
  servers: ServerView[];
  tokens: number;
  /** What a request carries. */
  carried: Pick<ToolView, "name" | "description" | "inputSchema">[];
  /** The size above which Nova's own agents send a search tool instead. */
  searchAbove: number;
  prices: Price[];
  /** `bare` is what Nova answers to the name without a prefix. */
  clashes: (Clash & { bare: string })[];
  findings: Finding[];
}

export class Rack {
  readonly gate: Gate;
  readonly traces = new Set<Trace>();
  readonly #settings: Settings;
  readonly #connections: Connections;
  readonly #serversOff: Set<string>;
  readonly #toolsOff = new Set<string>();
  readonly #signIns = new Map<string, string>();

  constructor(servers: ConfiguredServer[], settings: Settings, origin: Origin) {
    this.#settings = settings;
    this.#serversOff = new Set(servers.flatMap(({ name, off }) => (off ? name : [])));
    this.#connections = new Connections(servers, {
      places: settings.places,
      signIn: async ({ server, url }) => void this.#signIns.set(server, url),
      trace: (...message) => {
        for (const trace of this.traces) trace(...message);
      },
    });
    this.gate = new Gate(() => this.#tools(), settings, origin);
  }

  /** A server that is switched off stays connected, so that it comes back at once. */
  set(name: string, tool: string | undefined, isOn: boolean): void {
    const server = this.#connections.servers.find((one) => one.name === name);
    if (!server) throw new UsageError(`There is no server named ${name}.`);
    const [off, key] = tool === undefined ? [this.#serversOff, name] : [this.#toolsOff, `${name}__${tool}`];
    if (isOn) off.delete(key);
    else off.add(key);
    if (isOn && tool === undefined) void server.start();
  }

  view(): RackView {
    const { servers } = this.#connections;
    const allowed = new Set(this.gate.list().map(({ name }) => name));
    const offered = new Set(this.#tools().map(({ name }) => name));
    const all = servers.map(({ name, instructions, listed }): Offering => ({ name, instructions, tools: listed }));
    const carried = all
      .filter(({ name }) => !this.#serversOff.has(name))
      .map((one) => ({ ...one, tools: one.tools.filter(({ name }) => allowed.has(`${one.name}__${name}`)) }));
    const [whole, ledger] = [ledgerOf(all), ledgerOf(carried)];

    return {
      servers: servers.map(({ name, state, error, listed }, at) => ({
        name,
        state,
        error,
        isOn: !this.#serversOff.has(name),
        signIn: state === "connecting" ? this.#signIns.get(name) : undefined,
        tokens: ledger.servers.find((one) => one.name === name)?.tokens ?? 0,
        tools: listed.map(({ name: tool, description = "", inputSchema }, place) => ({
          name: tool,
          description,
          inputSchema,
          tokens: whole.servers[at]?.tools[place]?.tokens ?? 0,
          isOn: !this.#toolsOff.has(`${name}__${tool}`),
          isDenied: offered.has(`${name}__${tool}`) && !allowed.has(`${name}__${tool}`),
        })),
      })),
      tokens: ledger.tokens,
      carried: carried.flatMap(({ name: server, tools }) =>
        tools.map(({ name, description = "", inputSchema }) => ({
          name: `${server}__${name}`,
          description,
          inputSchema,
        })),
      ),
      searchAbove: this.#settings.toolSearchTokens ?? DEFAULT_TOOL_SEARCH_TOKENS,
      prices: pricesOf(this.#settings, ledger.tokens),
      clashes: clashesIn(carried).map((clash) => ({ ...clash, bare: this.#answerTo(clash.tool) })),
      findings: lint(carried),
    };
  }

  async close(): Promise<void> {
    await this.#connections.close();
    this.gate.close();
  }

  #tools(): Tool[] {
    return this.#connections
      .tools()
      .filter(({ name, remote }) => !this.#toolsOff.has(name) && !this.#serversOff.has(remote?.server ?? ""));
  }

  #answerTo(name: string): string {
    try {
      return resolve(this.#tools(), name).name;
    } catch (error) {
      return messageOf(error);
    }
  }
}
