// The side of the queue that gives runs to workers. It needs none of their tools.
import type { Answer } from "../core/tool.ts";
import type { Job, RunLog } from "./log.ts";
import { hasWorkers, openSender, type Sender } from "./queue.ts";
import type { RunHead, StoredRun } from "./run.ts";

export class Dispatcher {
  readonly #log: RunLog;
  readonly #url: string;
  #sender?: Promise<Sender>;

  constructor(log: RunLog, url: string) {
    this.#log = log;
    this.#url = url;
  }

  /** If there is a run with this id, nothing happens. */
  async submit(id: string, head: RunHead): Promise<void> {
    await this.#log.create(id, head, [], await this.#jobFor(id));
  }

  /** As the log's `claim`. */
  async resume(run: StoredRun, answer?: Answer): Promise<boolean> {
    return Boolean(await this.#log.claim(run, answer, await this.#jobFor(run.id)));
  }

  hasWorkers(): Promise<boolean> {
    return hasWorkers(this.#log);
  }

  close(): void {
    this.#sender?.then((sender) => sender.close()).catch(() => {});
  }

  async #jobFor(run: string): Promise<Job> {
    this.#sender ??= openSender(this.#url).catch((error) => {
      this.#sender = undefined;
      throw error;
    });
    return (await this.#sender).jobFor(run);
  }
}
