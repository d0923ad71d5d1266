import type { Settings } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import { callerApprovesBy, type Policy } from "../core/policy.ts";
import type { Answer, Declaration, Outcome, Tool } from "../core/tool.ts";
import { Meter } from "../models/meter.ts";
import { Journal } from "../runs/journal.ts";
import type { Origin, RunLog, StoredRun } from "../runs/log.ts";
import { openRunLog } from "../runs/open.ts";
import { declarations, resolve } from "./catalogue.ts";
import { pass } from "./pass.ts";
import type { Caller, LightCaller } from "./scope.ts";

export type { Caller, LightCaller };

/** An outcome, with the id of its run where one was stored. */
export type Result<Output = unknown> = Outcome<Output> & { run?: string };

export class NotWaitingError extends UsageError {}

/** The only way to run a tool. It keeps the handlers to itself, so no entrance can go round the policy or the log. */
export class Gate {
  readonly #tools: () => Tool[];
  readonly #settings: Settings;
  readonly #policies: Policy[];
  readonly #origin: Origin;
  #opening?: Promise<RunLog>;
  #log?: RunLog;

  /** `tools` may be a function, where the list changes. `policies` hold beside the user's own. */
  constructor(tools: Tool[] | (() => Tool[]), settings: Settings, origin: Origin, policies: Policy[] = []) {
    this.#tools = typeof tools === "function" ? tools : () => tools;
    this.#settings = settings;
    this.#policies = [settings.policy, ...policies];
    this.#origin = origin;
  }

  /** The tools that no rule denies. */
  list(): Declaration[] {
    return this.#tools().flatMap((tool) => declarations([tool], this.#policiesFor(tool)));
  }

  /** Whether the policies let an MCP client answer this tool's pauses, if any of them says. */
  callerApproves(tool: Tool): boolean | undefined {
    return callerApprovesBy([...this.#policiesFor(tool), tool.inner?.policy]);
  }

  has(name: string): boolean {
    return this.#tools().some((tool) => tool.name === name);
  }

  async call(name: string, input: unknown, caller: LightCaller = {}): Promise<Result> {
    const tool = resolve(this.#tools(), name);
    const journal = new Journal({ tool: tool.name, input, origin: this.#origin, owner: caller.identity }, () =>
      this.log(),
    );
    return this.#run(tool, input, journal, caller);
  }

  /**
   * Answers the pause that `run` was read with or, with no answer, goes on with a run whose process died. If someone
   * else has done so since, nothing runs.
   */
  async resume(run: StoredRun, answer: Answer | undefined, caller: LightCaller = {}): Promise<Result> {
    const tool = resolve(this.#tools(), run.tool);
    const log = await this.log();
    const isClaimed =
      run.outcome?.status === "paused" ? answer && log.claim(run.id, run.outcome.pause.key, answer) : log.reclaim(run);
    if (!isClaimed)
      throw new NotWaitingError(
        `Run ${run.id} is not waiting for this answer. See where it stands: nova runs ${run.id}`,
      );
    return this.#run(tool, run.input, Journal.resumed(run, log), { ...caller, identity: run.owner });
  }

  log(): Promise<RunLog> {
    this.#opening ??= openRunLog(this.#settings.places).then(
      (log) => {
        this.#log = log;
        return log;
      },
      (error) => {
        this.#opening = undefined;
        throw error;
      },
    );
    return this.#opening;
  }

  close(): void {
    this.#log?.close();
  }

  #policiesFor({ servedFor }: Tool): Policy[] {
    return servedFor?.policy ? [...this.#policies, servedFor.policy] : this.#policies;
  }

  async #run(tool: Tool, input: unknown, journal: Journal, caller: LightCaller): Promise<Result> {
    const host = {
      settings: this.#settings,
      journal,
      meter: new Meter(this.#settings.budgetUsd),
      log: () => this.log(),
    };
    const { identity, signal, emit, decide, onStart } = caller;
    onStart?.(() => journal.store());
    const outcome = await pass(
      { identity, signal, emit, decide, host, policies: this.#policiesFor(tool) },
      tool,
      input,
      tool.name.replaceAll("/", "_"),
    );
    await journal.end(outcome);
    return { run: journal.id, ...outcome };
  }
}
