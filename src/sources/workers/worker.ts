import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { ConversionLimitError, type Limits } from "./limits.ts";
import type { Job, Reply } from "./main.ts";

/** All of the environment that a worker gets: what Node needs to start and to load a native module. */
const INHERITED = ["PATH", "SystemRoot", "TEMP", "TMPDIR", "LD_LIBRARY_PATH", "ELECTRON_RUN_AS_NODE"];

/**
 * A child process that converts one file at a time. A thread would not do: native code in it can be neither stopped nor
 * held to a memory limit, and its crash would end Nova.
 */
export class ConversionWorker {
  readonly #child: ChildProcess;
  readonly #limits: Limits;
  #lastWords = "";
  #isAlive = true;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#child = fork(createRequire(import.meta.url).resolve("#convert-worker"), [String(limits.megabytes)], {
      env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child.stderr?.on("data", (chunk) => {
      this.#lastWords = `${this.#lastWords}${chunk}`.slice(-8192);
    });
    this.#child.on("error", () => this.stop()).on("exit", () => this.stop());
    // Only a running job's timer keeps Nova from exiting.
    this.#child.unref();
    this.#child.channel?.unref();
    (this.#child.stderr as Socket | null)?.unref();
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  stop(): void {
    this.#isAlive = false;
    this.#child.kill("SIGKILL");
  }

  run(job: Job, signal?: AbortSignal): Promise<Content> {
    const { seconds } = this.#limits;
    return new Promise((resolve, reject) => {
      const release = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        this.#child.off("message", onReply).off("close", onClose);
      };
      const fail = (error: unknown) => {
        release();
        this.stop();
        reject(error);
      };
      const onReply = (reply: Reply) => {
        release();
        if ("content" in reply) resolve(reply.content);
        // A fault may have left the WebAssembly module in any state, so that worker is not used again.
        else (reply.isFault ? fail : reject)(new NovaError(reply.reason));
      };
      const onAbort = () => fail(signal?.reason);
      const onClose = (code: number | null, killedBy: string | null) => fail(this.#deathBy(killedBy ?? `exit ${code}`));
      const onTimeout = () => fail(new ConversionLimitError(`it took over ${seconds} s to convert. Split it first.`));

      const timer = setTimeout(onTimeout, seconds * 1000);
      signal?.addEventListener("abort", onAbort);
      this.#lastWords = "";
      this.#child.on("message", onReply).on("close", onClose).send(job);
    });
  }

  #deathBy(cause: string): NovaError {
    return /out of memory|memory allocation/.test(this.#lastWords)
      ? new ConversionLimitError(`it needs over ${this.#limits.megabytes} MB of memory to convert. Split it first.`)
      : new NovaError(`its reader stopped (${cause}). The file may be damaged: export it again.`);
  }
}
