import type { Outcome } from "../core/tool.ts";
import type { Entry, RunLog, StoredRun } from "./log.ts";

type Undated<T> = T extends unknown ? Omit<T, "at"> : never;
type Head = Pick<StoredRun, "id" | "tool" | "input" | "origin">;

/** One run's entries. They stay in memory until `store`, so a run that only reads never touches the log. */
export class Journal {
  readonly #head: Head;
  readonly #openLog: () => Promise<RunLog>;
  readonly #entries = new Map<string, Entry>();
  #log?: RunLog;

  constructor(head: Head, openLog: () => Promise<RunLog>) {
    this.#head = head;
    this.#openLog = openLog;
  }

  static resumed(run: StoredRun, log: RunLog): Journal {
    const journal = new Journal(run, async () => log);
    for (const entry of log.entries(run.id)) journal.#keep(entry);
    journal.#log = log;
    return journal;
  }

  /** The run's id, once it is stored. */
  get id(): string | undefined {
    return this.#log && this.#head.id;
  }

  recall<Type extends Entry["type"]>(type: Type, key: string): Extract<Entry, { type: Type }> | undefined {
    return this.#entries.get(`${type} ${key}`) as Extract<Entry, { type: Type }> | undefined;
  }

  record(undated: Undated<Entry>): void {
    const entry = { ...undated, at: new Date().toISOString() };
    this.#log?.append(this.#head.id, entry);
    this.#keep(entry);
  }

  async store(): Promise<void> {
    const log = await this.#openLog();
    if (this.#log) return;
    log.create(this.#head);
    for (const entry of this.#entries.values()) log.append(this.#head.id, entry);
    this.#log = log;
  }

  async end(outcome: Outcome): Promise<void> {
    if (outcome.status === "paused") await this.store();
    this.#log?.end(this.#head.id, outcome);
  }

  #keep(entry: Entry): void {
    this.#entries.set(`${entry.type} ${entry.key}`, entry);
  }
}
