// Hosts give up on a call after 60 s. One that runs longer is answered with its run id, and goes on without a request.
import { NovaError } from "../core/errors.ts";
import { type Event, type ItemEvent, updateFor } from "../core/event.ts";
import { sha256 } from "../core/text.ts";
import type { Answer, Tool } from "../core/tool.ts";
import { Cancellation } from "../host/cancellation.ts";
import { type Gate, type LightCaller, NO_WORKER, NotWaitingError, type Result } from "../host/gate.ts";
import { newRunId, type StoredRun } from "../runs/run.ts";

const DEFAULT_REPLY_WITHIN_MS = 45_000;
/** How long an idempotent tool's result waits for the same call to come again. A later call is taken for a new one. */
const KEPT_MS = 60_000;

export interface Unfinished {
  status: "running";
  run: string;
  /** The latest word on each item. */
  items: ItemEvent[];
  /** The latest word from another process, or why the run waits. */
  progress?: string;
}

/** A request that waits for a call. */
export interface Waiter {
  signal: AbortSignal;
  withinMs: number;
  onEvent(event: Event): void;
}

interface Call {
  result: Promise<Result>;
  id(): Promise<string>;
  progress(): string | undefined;
  /** What it can be found by: its run id, and an idempotent tool's arguments. */
  keys: string[];
  cancellation: Cancellation;
  items: Map<string, ItemEvent>;
  waiters: Set<Waiter>;
}

interface CallsOptions {
  replyWithinMs?: number;
  /** At once, in this process. */
  most?: number;
  /** Agents, chains and research go to workers. */
  hasQueue?: boolean;
}

export class Calls {
  readonly gate: Gate;
  readonly replyWithinMs: number;
  readonly #most: number;
  readonly #running = new Set<Call>();
  readonly #byKey = new Map<string, Call>();
  readonly #hasQueue: boolean;
  /** Of the requests that wait for another process. */
  readonly #following = new Set<AbortController>();
  #isLeaving = false;
  #isClosed = false;

  constructor(
    gate: Gate,
    { replyWithinMs = DEFAULT_REPLY_WITHIN_MS, most = Number.POSITIVE_INFINITY, hasQueue = false }: CallsOptions,
  ) {
    this.gate = gate;
    this.replyWithinMs = replyWithinMs;
    this.#most = most;
    this.#hasQueue = hasQueue;
  }

  get running(): number {
    return this.#running.size;
  }

  /**
   * The same call of an idempotent tool, by the same caller, joins the one that is under way. For workers, so does any
   * call with the same `once`, however long ago the first was.
   */
  call(tool: Tool, input: object, caller: LightCaller, waiter: Waiter, once?: string): Promise<Result | Unfinished> {
    const { name, idempotent } = tool;
    if (this.#isForWorkers(tool)) return this.#callInWorker(tool, input, caller, waiter, once);
    const key = idempotent && JSON.stringify([caller.identity, name, Object.entries(input).sort()]);
    const joined = key && this.#byKey.get(key);
    if (joined) return this.#wait(joined, waiter);
    const call = this.#start((own) => this.gate.call(name, input, Object.assign(own, caller)), Boolean(key));
    if (key) this.#file(call, key);
    return this.#wait(call, waiter);
  }

  /** Stores a call, however quick, and sets it going. It gives the run's id. */
  async begin(tool: Tool, input: object, identity?: string, once?: string): Promise<string> {
    if (this.#isForWorkers(tool)) return this.#queue(tool, input, identity, once);
    const call = this.#start((own) => this.gate.call(tool.name, input, { ...own, identity }));
    const id = await call.id();
    if (this.#running.has(call)) this.#file(call, id);
    return id;
  }

  /** The run, if it is this caller's. To anyone else it does not exist. */
  async find(id: string, identity?: string): Promise<StoredRun | undefined> {
    const run = await (await this.gate.log()).get(id);
    return run?.owner === identity ? run : undefined;
  }

  /** Sets a stored run going, and does not wait for it. If someone else was first, nothing happens. */
  async resume(run: StoredRun, answer?: Answer): Promise<void> {
    if (run.isForWorkers) return void (await (await this.gate.dispatcher()).resume(run, answer));
    return new Promise((resolve, reject) => {
      const claimed = (): void => {
        this.#file(call, run.id);
        resolve();
      };
      const call = this.#start((own) => this.gate.resume(run, answer, { ...own, onStart: claimed }));
      call.id = async () => run.id;
      call.result.catch((error) => (error instanceof NotWaitingError ? resolve() : reject(error)));
    });
  }

  /** Waits for a run, whichever process has it. One whose process died is taken over. */
  async follow(id: string, waiter: Waiter): Promise<Result | Unfinished> {
    const end = Date.now() + waiter.withinMs;
    for (;;) {
      const call = this.#byKey.get(id);
      if (call) return this.#wait(call, { ...waiter, withinMs: Math.max(end - Date.now(), 0) });
      const run = await this.#settled(id, waiter, end - Date.now());
      if (!run) throw new NovaError(`Run ${id} has been pruned.`);
      if (run.outcome) return { ...run.outcome, run: id };
      if (run.status === "interrupted") {
        await this.resume(run);
        continue;
      }
      if (run.isForWorkers && waiter.signal.aborted && !this.#isLeaving) await this.cancel(id);
      const isStuck = run.isForWorkers && !(await (await this.gate.dispatcher()).hasWorkers());
      return { status: "running", run: id, items: [], progress: isStuck ? NO_WORKER : run.progress };
    }
  }

  /** The latest word from a run that this process has. */
  progressOf(id: string): string | undefined {
    return this.#byKey.get(id)?.progress();
  }

  /** Stops a run, whichever process has it. */
  async cancel(id: string): Promise<void> {
    const call = this.#byKey.get(id);
    call?.cancellation.abort();
    await call?.result;
    await (await this.gate.log()).cancel(id);
  }

  /** Answers those who wait for other processes with their run ids, now and from now on. Those runs go on. */
  leave(): void {
    this.#isLeaving = true;
    for (const waiting of this.#following) waiting.abort();
  }

  /** Cancels what is under way here, and waits until each run has been logged as such. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.leave();
    const calls = [...this.#running];
    for (const { cancellation } of calls) cancellation.abort();
    await Promise.allSettled(calls.map(({ result }) => result));
  }

  #isForWorkers({ inner, isLong, servedFor }: Tool): boolean {
    return this.#hasQueue && Boolean(inner || isLong) && !servedFor?.primary;
  }

  async #callInWorker(
    tool: Tool,
    input: object,
    { identity }: LightCaller,
    waiter: Waiter,
    once?: string,
  ): Promise<Result | Unfinished> {
    const id = await this.#queue(tool, input, identity, once);
    // A call is sent again because its connection broke, and that has cancelled its run.
    const run = once ? await this.find(id, identity) : undefined;
    if (run?.status === "cancelled") await this.resume(run);
    return this.follow(id, waiter);
  }

  async #queue(tool: Tool, input: object, owner?: string, once?: string): Promise<string> {
    const joined =
      !once && tool.idempotent && (await (await this.gate.log()).sameUnderWay({ tool: tool.name, input, owner }));
    const id = joined || (once ? sha256(JSON.stringify([owner, tool.name, once])).slice(0, 24) : newRunId());
    if (!joined) await this.gate.submit(id, tool.name, input, owner);
    return id;
  }

  async #settled(id: string, { signal, onEvent }: Waiter, withinMs: number): Promise<StoredRun | undefined> {
    const waiting = new AbortController();
    const stop = (): void => waiting.abort();
    const timer = setTimeout(stop, withinMs);
    signal.addEventListener("abort", stop);
    this.#following.add(waiting);
    if (withinMs <= 0 || signal.aborted || this.#isLeaving) stop();
    try {
      return await (await this.gate.log()).settled(id, waiting.signal, (message) =>
        onEvent({ type: "progress", message }),
      );
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      this.#following.delete(waiting);
    }
  }

  #start(begin: (caller: LightCaller) => Promise<Result>, isJoinable = false): Call {
    if (this.#isClosed) throw new NovaError("The server is stopping. Try again shortly.");
    if (this.#running.size >= this.#most)
      throw new NovaError(`The server is at its limit of ${this.#most} calls at once. Try again shortly.`);
    const cancellation = new Cancellation();
    const items: Call["items"] = new Map();
    const waiters: Call["waiters"] = new Set();
    let latest: string | undefined;
    const emit = (event: Event): void => {
      latest = updateFor(event, 0)?.message ?? latest;
      if (event.type === "item") items.set(event.item, event);
      for (const waiter of waiters) waiter.onEvent(event);
    };
    let store: Call["id"];
    const onStart = (id: Call["id"]): void => {
      store = id;
    };
    const result = begin({ signal: cancellation, emit, onStart });
    const call = { result, id: () => store(), progress: () => latest, keys: [], cancellation, items, waiters };
    this.#running.add(call);
    const settle = (isWorthKeeping: boolean): void => {
      this.#running.delete(call);
      if (isJoinable && isWorthKeeping && waiters.size === 0) setTimeout(() => this.#forget(call), KEPT_MS).unref();
      else this.#forget(call);
    };
    result.then(
      ({ status }) => settle(status === "done" || status === "failed"),
      () => settle(false),
    );
    return call;
  }

  #file(call: Call, key: string): void {
    if (!call.keys.includes(key)) call.keys.push(key);
    this.#byKey.set(key, call);
  }

  #forget(call: Call): void {
    for (const key of call.keys) if (this.#byKey.get(key) === call) this.#byKey.delete(key);
  }

  /** The work stops when the last request that waits for it is cancelled. */
  async #wait(call: Call, waiter: Waiter): Promise<Result | Unfinished> {
    const { signal, withinMs } = waiter;
    const cancel = (): void => {
      call.waiters.delete(waiter);
      if (call.waiters.size > 0) return;
      this.#forget(call);
      call.cancellation.abort();
    };
    call.waiters.add(waiter);
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    let timer: NodeJS.Timeout | undefined;
    try {
      const result = await new Promise<Result | undefined>((resolve, reject) => {
        timer = setTimeout(resolve, withinMs, undefined);
        call.result.then(resolve, reject);
      });
      if (result) {
        this.#forget(call);
        return result;
      }
      const run = await call.id();
      if (!this.#running.has(call)) return { ...(await call.result), run };
      this.#file(call, run);
      return { status: "running", run, items: [...call.items.values()] };
    } finally {
      clearTimeout(timer);
      call.waiters.delete(waiter);
      signal.removeEventListener("abort", cancel);
    }
  }
}
