import { messageOf, NovaError } from "../core/errors.ts";
import type { Outcome } from "../core/tool.ts";
import type { Hold, RunLog } from "./log.ts";
import { type Entry, entryStatement, newRunId, type RunHead, type Undated } from "./run.ts";
import type { Statement } from "./sql.ts";

/** A worker's latest word waits this long for another write to go with. */
const PROGRESS_MS = 1000;

interface Held {
  log: RunLog;
  hold: Hold;
  unwatch(): void;
}

/** Another process has cancelled the run, or taken it over. */
export class LostRunError extends NovaError {
  override name = "LostRunError";
}

/**
 * One run's entries. They gather in memory, and go to the log in order at each `store` or `flush`. So a run that only
 * reads never touches the log, and whatever led to a write is stored before that write begins.
 */
export class Journal {
  /** Told once that nothing more can be stored, so the run must stop. */
  onBroken?: () => void;
  readonly #head: RunHead;
  readonly #openLog: () => Promise<RunLog>;
  readonly #entries = new Map<string, Undated<Entry>>();
  /** The keys of the calls that finished before this process took the run, and that it has not come to yet. */
  readonly #unreplayed = new Set<string>();
  /** What is not in the log yet. Entries have their times. */
  readonly #unstored: [Undated<Entry>, number][] = [];
  readonly #attached = new Map<string, Statement[]>();
  #held?: Held;
  #writing?: Promise<void>;
  #progress?: string;
  #progressTimer?: NodeJS.Timeout;
  #outcome?: Outcome;
  #isClosed = false;
  #broken?: unknown;

  constructor(head: RunHead, openLog: () => Promise<RunLog>) {
    this.#head = head;
    this.#openLog = openLog;
  }

  static async resumed(head: RunHead, log: RunLog, hold: Hold): Promise<Journal> {
    const journal = new Journal(head, async () => log);
    const entries = await log.entries(hold.run).catch((error) => {
      log.release(hold);
      throw error;
    });
    for (const entry of entries) {
      journal.#keep(entry);
      if (entry.type === "finished") journal.#unreplayed.add(entry.key);
    }
    journal.#hold(log, hold);
    journal.#writing = Promise.resolve();
    return journal;
  }

  /** The run's id, once it is stored. */
  get id(): string | undefined {
    return this.#held?.hold.run;
  }

  get isBroken(): boolean {
    return Boolean(this.#broken);
  }

  recall<Type extends Entry["type"]>(type: Type, key: string): Undated<Extract<Entry, { type: Type }>> | undefined {
    if (type === "finished") this.#unreplayed.delete(key);
    return this.#entries.get(`${type} ${key}`) as Undated<Extract<Entry, { type: Type }>> | undefined;
  }

  /** Whether a finished call whose key begins so, and that is not inside another such, has yet to be replayed. */
  hasUnreplayed(prefix: string): boolean {
    return [...this.#unreplayed].some((key) => key.startsWith(prefix) && !key.includes("/", prefix.length));
  }

  record(entry: Undated<Entry>): void {
    // A tool that was cancelled may still be winding down, when the run may be another's and the log closed.
    if (this.#outcome) return;
    this.#unstored.push([entry, Date.now()]);
    this.#keep(entry);
  }

  /** Has these stored with the next entries, and on the same terms. They replace any that wait under that name. */
  attach(name: string, statements: Statement[]): void {
    if (!this.#outcome) this.#attached.set(name, statements);
  }

  /** For whoever follows the run from another process. */
  tell(progress: string): void {
    this.#progress = progress;
    if (!this.#outcome) this.#progressTimer ??= setTimeout(() => this.flush()?.catch(() => {}), PROGRESS_MS).unref();
  }

  /** Stores the run as it stands, and gives its id. */
  async store(): Promise<string> {
    await this.#write();
    return this.id ?? "";
  }

  /** As `store`, if the run is a stored one. */
  flush(): Promise<void> | undefined {
    return this.#writing && !this.#outcome ? this.#write() : undefined;
  }

  /** Stops the run and stores no more of it, so that it stands as if this process had died. */
  abandon(reason: unknown): void {
    if (this.#broken) return;
    this.#broken = reason;
    this.#release();
    this.onBroken?.();
  }

  async end(outcome: Outcome): Promise<void> {
    this.#outcome = outcome;
    try {
      if (this.#writing || this.#broken || outcome.status === "paused") await this.#write();
    } catch (error) {
      if (outcome.status !== "paused" || this.#held) throw error;
      throw new NovaError(
        `${this.#head.tool} had to pause, but the pause could not be stored, so the run cannot go on. ${messageOf(error)}`,
      );
    }
  }

  #keep(entry: Undated<Entry>): void {
    this.#entries.set(`${entry.type} ${entry.key}`, entry);
  }

  #hold(log: RunLog, hold: Hold): Held {
    const unwatch = log.watch(hold.run, (standing) => standing?.holder !== hold.holder && this.abandon(this.#lost()));
    this.#held = { log, hold, unwatch };
    if (this.#broken) this.#release();
    return this.#held;
  }

  #release(): void {
    this.#held?.unwatch();
    this.#held?.log.release(this.#held.hold);
  }

  #lost(): LostRunError {
    return new LostRunError(`Run ${this.id} was cancelled or taken over by another process.`);
  }

  /** Writes go one at a time. After one has failed none is tried, as the log must have no holes. */
  #write(): Promise<void> {
    this.#writing = (this.#writing ?? Promise.resolve()).then(async () => {
      try {
        if (this.#broken) throw this.#broken;
        await this.#send();
      } catch (error) {
        this.abandon(error);
        throw this.#broken;
      }
    });
    return this.#writing;
  }

  async #create(): Promise<Held> {
    const [log, id] = [await this.#openLog(), newRunId()];
    const hold = await log.create(id, this.#head, this.#drain(id));
    if (!hold) throw this.#lost();
    return this.#hold(log, hold);
  }

  async #send(): Promise<void> {
    const { log, hold, unwatch } = this.#held ?? (await this.#create());
    const [statements, outcome] = [this.#drain(hold.run), this.#outcome];
    if (this.#isClosed || !(statements.length > 0 || outcome || this.#progressTimer)) return;
    clearTimeout(this.#progressTimer);
    this.#progressTimer = undefined;
    // Once the outcome is stored, the run may rightly be another's before this hears back.
    if (outcome) unwatch();
    if (!(await log.write(hold, { statements, outcome, progress: this.#progress }))) throw this.#lost();
    if (!outcome) return;
    this.#isClosed = true;
    this.#release();
  }

  #drain(run: string): Statement[] {
    const entries = this.#unstored.splice(0).map(([entry, time]) => entryStatement(run, entry, time));
    const attached = [...this.#attached.values()].flat();
    this.#attached.clear();
    return [...entries, ...attached];
  }
}
