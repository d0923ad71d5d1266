import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import type { Answer, Declaration, Outcome, Tool } from "../core/tool.ts";
import { Journal } from "../runs/journal.ts";
import type { Origin, RunLog, StoredRun } from "../runs/log.ts";
import { openRunLog } from "../runs/open.ts";
import { type Caller, pass } from "./pass.ts";
import { verdictOn } from "./policy.ts";

export type { Caller };

/** An outcome, with the id of its run where one was stored. */
export type Result = Outcome & { run?: string };

/** The only way to run a tool. It keeps the handlers to itself, so no entrance can go round the policy or the log. */
export class Gate {
  readonly #tools: Map<string, Tool>;
  readonly #settings: Pick<Settings, "policy" | "places">;
  readonly #origin: Origin;
  #log?: RunLog;

  constructor(tools: Tool[], settings: Pick<Settings, "policy" | "places">, origin: Origin) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#settings = settings;
    this.#origin = origin;
  }

  /** The tools that the policy does not deny. */
  list(): Declaration[] {
    return [...this.#tools.values()]
      .filter((tool) => verdictOn(this.#settings.policy, tool.name) !== "deny")
      .map(({ run: _, ...declaration }) => declaration);
  }

  has(name: string): boolean {
    return this.#tools.has(name);
  }

  async call(name: string, input: unknown, caller: Caller = {}): Promise<Result> {
    const { randomBytes } = await import("node:crypto");
    const head = { id: randomBytes(12).toString("hex"), tool: name, input, origin: this.#origin };
    return this.#run(this.#resolve(name), input, new Journal(head, () => this.#openLog()), caller);
  }

  /** Answers the pause that `run` was read with. If someone else has answered it since, nothing runs. */
  async resume(run: StoredRun, answer: Answer, caller: Caller = {}): Promise<Result> {
    const tool = this.#resolve(run.tool);
    const log = await this.#openLog();
    if (run.outcome?.status !== "paused" || !log.claim(run.id, run.outcome.pause.key, answer)) {
      throw new UsageError(`Run ${run.id} is not waiting for this answer. See where it stands: nova runs ${run.id}`);
    }
    return this.#run(tool, run.input, Journal.resumed(run, log), caller);
  }

  close(): void {
    this.#log?.close();
  }

  #resolve(name: string): Tool {
    const tool = this.#tools.get(name);
    if (!tool) throw new UsageError(`There is no tool named ${name}.`);
    return tool;
  }

  async #run(tool: Tool, input: unknown, journal: Journal, caller: Caller): Promise<Result> {
    const outcome = await pass({ ...caller, policy: this.#settings.policy, journal }, tool, input, tool.name);
    await journal.end(outcome);
    return { ...outcome, run: journal.id };
  }

  async #openLog(): Promise<RunLog> {
    if (this.#log) return this.#log;
    const log = await openRunLog(this.#settings.places);
    // Calls that arrive together may each have opened it.
    if (this.#log) log.close();
    this.#log ??= log;
    return this.#log;
  }
}
