import type { Standing } from "./run.ts";

const POLL_MS = 50;

/** It is given nothing for a run that has been pruned. */
type Listener = (standing: Standing | undefined) => void;

/** Tells of runs that other processes may change. One query serves every run that this process is watching. */
export class Watch {
  readonly #read: (ids: string[]) => Promise<Standing[]>;
  readonly #listeners = new Map<Listener, string>();
  #timer?: NodeJS.Timeout;

  constructor(read: (ids: string[]) => Promise<Standing[]>) {
    this.#read = read;
  }

  /** The listener hears at each poll, until the result is called. It does not keep the process alive. */
  add(id: string, listener: Listener): () => void {
    this.#listeners.set(listener, id);
    this.#schedule();
    return () => this.#listeners.delete(listener);
  }

  #schedule(): void {
    if (this.#listeners.size > 0) this.#timer ??= setTimeout(() => this.#poll(), POLL_MS).unref();
  }

  async #poll(): Promise<void> {
    // One that is added during the read might be told of a time before it listened.
    const asked = [...this.#listeners];
    // Whoever writes or reads next reports a database that is failing.
    const found = asked.length > 0 && (await this.#read([...new Set(this.#listeners.values())]).catch(() => false));
    if (Array.isArray(found)) {
      const byId = new Map(found.map((standing) => [standing.id, standing]));
      for (const [listener, id] of asked) if (this.#listeners.has(listener)) listener(byId.get(id));
    }
    this.#timer = undefined;
    this.#schedule();
  }
}
