import { messageOf, NovaError } from "../core/errors.ts";
import type { Outcome } from "../core/tool.ts";
import type { Entry, RunHead, RunLog, StoredRun } from "./log.ts";

type Undated<T> = T extends unknown ? Omit<T, "at"> : never;

const dated = (entry: Undated<Entry>, time: number): Entry => ({ ...entry, at: new Date(time).toISOString() });

/** One run's entries. They stay in memory until `store`, so a run that only reads never touches the log. */
export class Journal {
  readonly #head: RunHead;
  readonly #openLog: () => Promise<RunLog>;
  readonly #entries = new Map<string, Undated<Entry>>();
  /** What is not in the log yet, with its time. */
  readonly #unstored: [Undated<Entry>, number][] = [];
  /** The keys of the calls that finished before this process took the run, and that it has not come to yet. */
  readonly #unreplayed = new Set<string>();
  #log?: RunLog;
  #id = "";
  #outcome?: Outcome;

  constructor(head: RunHead, openLog: () => Promise<RunLog>) {
    this.#head = head;
    this.#openLog = openLog;
  }

  static resumed(run: StoredRun, log: RunLog): Journal {
    const journal = new Journal(run, async () => log);
    for (const entry of log.entries(run.id)) {
      journal.#keep(entry);
      if (entry.type === "finished") journal.#unreplayed.add(entry.key);
    }
    journal.#log = log;
    journal.#id = run.id;
    return journal;
  }

  /** The run's id, once it is stored. */
  get id(): string | undefined {
    return this.#log && this.#id;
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
    if (this.#log) this.#log.append(this.#id, dated(entry, Date.now()));
    else this.#unstored.push([entry, Date.now()]);
    this.#keep(entry);
  }

  /** Gives the run's id. */
  async store(): Promise<string> {
    const log = await this.#openLog();
    if (this.#log) return this.#id;
    this.#id = process.getBuiltinModule("node:crypto").randomBytes(12).toString("hex");
    log.create(this.#id, this.#head);
    for (const [entry, time] of this.#unstored) log.append(this.#id, dated(entry, time));
    if (this.#outcome) log.end(this.#id, this.#outcome);
    this.#log = log;
    return this.#id;
  }

  async end(outcome: Outcome): Promise<void> {
    try {
      if (outcome.status === "paused") await this.store();
      this.#log?.end(this.#id, outcome);
    } catch (error) {
      if (outcome.status !== "paused") throw error;
      throw new NovaError(
        `${this.#head.tool} had to pause, but the pause could not be stored, so the run cannot go on. ${messageOf(error)}`,
      );
    } finally {
      this.#outcome = outcome;
    }
  }

  #keep(entry: Undated<Entry>): void {
    this.#entries.set(`${entry.type} ${entry.key}`, entry);
  }
}
