import type { Settings } from "../config/settings.ts";
import { NovaError, UsageError } from "../core/errors.ts";
import { type Event, updateFor } from "../core/event.ts";
import { callerApprovesBy, type Policy } from "../core/policy.ts";
import type { Answer, Declaration, Outcome, Tool } from "../core/tool.ts";
import { Meter } from "../models/meter.ts";
import { Journal, LostRunError } from "../runs/journal.ts";
import type { Hold, Origin, RunLog, StoredRun } from "../runs/log.ts";
import { databaseUrlOf, openRunLog } from "../runs/open.ts";
import type { Dispatcher } from "../runs/queue.ts";
import { Cancellation } from "./cancellation.ts";
import { declarations, resolve } from "./catalogue.ts";
import { pass } from "./pass.ts";
import type { Caller, LightCaller } from "./scope.ts";

export type { Caller, LightCaller };

/** An outcome, with the id of its run where one was stored. */
export type Result<Output = unknown> = Outcome<Output> & { run?: string };

export class NotWaitingError extends UsageError {
  constructor(run: string) {
    super(`Run ${run} is not waiting for this answer. See where it stands: nova runs ${run}`);
  }
}

export const NO_WORKER = "No worker is connected, so runs wait in the queue. Start one with `nova worker`.";

/** The only way to run a tool. It keeps the handlers to itself, so no entrance can go round the policy or the log. */
export class Gate {
  readonly #tools: () => Tool[];
  readonly #settings: Settings;
  readonly #policies: Policy[];
  readonly #origin: Origin;
  #opening?: Promise<RunLog>;
  #log?: RunLog;
  #dispatcher?: Promise<Dispatcher>;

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

  /** Stores a call for a worker to make, under `id`. */
  async submit(id: string, name: string, input: unknown, owner?: string): Promise<void> {
    const { ask, deny, url } = this.#settings.policy;
    const origin = { ...this.#origin, rules: { ask, deny, url } };
    await (await this.dispatcher()).submit(id, { tool: resolve(this.#tools(), name).name, input, origin, owner });
  }

  /**
   * Answers the pause that `run` was read with or, with no answer, goes on with a run whose process died. If someone
   * else has done so since, nothing runs. A run that is for workers goes back to them, and needs no tools here.
   */
  async resume(run: StoredRun, answer: Answer | undefined, caller: LightCaller = {}): Promise<Result> {
    if (run.isForWorkers) return this.#resumeInWorker(run, answer, caller);
    const tool = resolve(this.#tools(), run.tool);
    const log = await this.log();
    const hold = await log.claim(run, answer);
    if (!hold) throw new NotWaitingError(run.id);
    return this.#run(tool, run.input, await Journal.resumed(run, log, hold), { ...caller, identity: run.owner });
  }

  /** Does a queued run that this worker holds. When `taken` aborts, it stops as if the worker had died. */
  async work(run: StoredRun, hold: Hold, taken: AbortSignal): Promise<Result> {
    const tool = resolve(this.#tools(), run.tool);
    const journal = await Journal.resumed(run, await this.log(), hold);
    const leave = (): void => journal.abandon(new NovaError("It went back to the queue before it ended."));
    taken.addEventListener("abort", leave);
    if (taken.aborted) leave();
    function emit(event: Event): void {
      const message = updateFor(event, 0)?.message;
      if (message) journal.tell(message);
    }
    // A service that both name is asked once.
    const { url, ...lists } = run.origin.rules ?? {};
    const rules = url === this.#settings.policy.url ? lists : { ...lists, url };
    return this.#run(tool, run.input, journal, { identity: run.owner, emit }, [rules]);
  }

  dispatcher(): Promise<Dispatcher> {
    this.#dispatcher ??= Promise.all([import("../runs/queue.ts"), this.log()])
      .then(([{ openDispatcher }, log]) => openDispatcher(databaseUrlOf(this.#settings) ?? "", log))
      .catch((error) => {
        this.#dispatcher = undefined;
        throw error;
      });
    return this.#dispatcher;
  }

  log(): Promise<RunLog> {
    this.#opening ??= openRunLog(this.#settings).then(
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
    this.#dispatcher?.then((dispatcher) => dispatcher.close()).catch(() => {});
    this.#log?.close();
  }

  #policiesFor({ servedFor }: Tool): Policy[] {
    return servedFor?.policy ? [...this.#policies, servedFor.policy] : this.#policies;
  }

  async #resumeInWorker(run: StoredRun, answer: Answer | undefined, { signal, emit }: LightCaller): Promise<Result> {
    const [log, dispatcher] = [await this.log(), await this.dispatcher()];
    if (!(await dispatcher.resume(run, answer))) throw new NotWaitingError(run.id);
    if (!(await dispatcher.hasWorkers())) emit?.({ type: "notice", message: NO_WORKER });
    const stop = signal instanceof Cancellation ? signal.signal : signal;
    const ended = await log.settled(run.id, stop, (message) => emit?.({ type: "progress", message }));
    if (!ended?.outcome) await log.cancel(run.id);
    return { run: run.id, ...(ended?.outcome ?? { status: "cancelled" }) };
  }

  async #run(tool: Tool, input: unknown, journal: Journal, caller: LightCaller, more: Policy[] = []): Promise<Result> {
    const host = {
      settings: this.#settings,
      journal,
      meter: new Meter(this.#settings.budgetUsd),
      log: () => this.log(),
    };
    const { identity, decide, onStart } = caller;
    const signal = new Cancellation();
    const stop = (): void => signal.abort();
    caller.signal?.addEventListener("abort", stop);
    journal.onBroken = stop;
    if (caller.signal?.aborted || journal.isBroken) stop();
    function emit(event: Event): void {
      if (event.type === "usage") journal.record({ type: "usage", key: event.call ?? "", spending: event.spending });
      caller.emit?.(event);
    }
    const scope = { identity, signal, emit, decide, host, policies: [...this.#policiesFor(tool), ...more] };
    onStart?.(() => journal.store());
    try {
      const outcome = await pass(scope, tool, input, tool.name.replaceAll("/", "_"));
      await journal.end(outcome);
      return { run: journal.id, ...outcome };
    } catch (error) {
      journal.abandon(error);
      if (error instanceof LostRunError) return { run: journal.id, status: "cancelled" };
      throw error;
    } finally {
      caller.signal?.removeEventListener("abort", stop);
    }
  }
}
