import type { Outcome } from "../core/tool.ts";
import type { Entry, RunHead, RunLog, StoredRun } from "./log.ts";

type Undated<T> = T extends unknown ? Omit<T, "at"> : never;

/** One run's entries. They stay in memory until `store`, so a run that only reads never touches the log. */
export class Journal {
  readonly #head: RunHead;
  readonly #openLog: () => Promise<RunLog>;
  readonly #entries = new Map<string, Entry>();
  #log?: RunLog;
  #id = "";
  #isOver = false;

  constructor(head: RunHead, openLog: () => Promise<RunLog>) {
    this.#head = head;
    this.#openLog = openLog;
  }

  static resumed(run: StoredRun, log: RunLog): Journal {
    const journal = new Journal(run, async () => log);
    for (const entry of log.entries(run.id)) journal.#keep(entry);
    journal.#log = log;
    journal.#id = run.id;
    return journal;
  }

  /** The run's id, once it is stored. */
  get id(): string | undefined {
    return this.#log && this.#id;
  }

  recall<Type extends Entry["type"]>(type: Type, key: string): Extract<Entry, { type: Type }> | undefined {
    return this.#entries.get(`${type} ${key}`) as Extract<Entry, { type: Type }> | undefined;
  }

  record(undated: Undated<Entry>): void {
    // A tool that was cancelled may still be winding down, when the run may be another's and the log closed.
    if (this.#isOver) return;
    const entry = { ...undated, at: new Date().toISOString() };
    this.#log?.append(this.#id, entry);
    this.#keep(entry);
  }

  async store(): Promise<void> {
    const log = await this.#openLog();
    if (this.#log) return;
    this.#id = process.getBuiltinModule("node:crypto").randomBytes(12).toString("hex");
    log.create(this.#id, this.#head);
    for (const entry of this.#entries.values()) log.append(this.#id, entry);
    this.#log = log;
  }

  async end(outcome: Outcome): Promise<void> {
    if (outcome.status === "paused") await this.store();
    this.#log?.end(this.#id, outcome);
    this.#isOver = true;
  }

  #keep(entry: Entry): void {
    this.#entries.set(`${entry.type} ${entry.key}`, entry);
  }
}
