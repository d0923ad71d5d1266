import { NovaError } from "../core/errors.ts";
import type { Ended } from "../core/tool.ts";

/** A call is not made again once it has given the same result this many times running. */
const SAME_RESULTS = 3;
const MOST_REFUSALS = 3;

/** Stops a model that is going round in circles. Polling is no circle: its results change, or say that work goes on. */
export class Repeats {
  readonly #latest = new Map<string, { result: string; times: number }>();
  readonly #thisStep = new Map<string, string>();
  #refusals = 0;

  refusal(name: string, input: unknown): Ended | undefined {
    if ((this.#latest.get(JSON.stringify([name, input]))?.times ?? 0) < SAME_RESULTS) return undefined;
    this.#refusals += 1;
    return {
      status: "failed",
      error: `Not run: this very call has given the same result ${SAME_RESULTS} times. Try something else, or answer.`,
    };
  }

  note(name: string, input: unknown, outcome: Ended): void {
    this.#thisStep.set(JSON.stringify([name, input]), JSON.stringify(outcome));
  }

  endStep(): void {
    if (this.#refusals >= MOST_REFUSALS) throw new NovaError("Stopped: the model keeps repeating the same call.");
    // Something new has happened, after which an old call may well give another result.
    if ([...this.#thisStep.keys()].some((call) => !this.#latest.has(call))) {
      for (const one of this.#latest.values()) one.times = Math.min(one.times, SAME_RESULTS - 1);
    }
    for (const [call, result] of this.#thisStep) {
      const before = this.#latest.get(call);
      if (before && before.times >= SAME_RESULTS) continue;
      const isSame = before?.result === result && !result.includes('"status":"running"');
      this.#latest.set(call, { result, times: isSame ? before.times + 1 : 1 });
    }
    this.#thisStep.clear();
  }
}
