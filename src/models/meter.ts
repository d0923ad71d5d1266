import { DEFAULT_BUDGET_USD } from "../config/services.ts";
import { NovaError } from "../core/errors.ts";
import type { Spending } from "../core/event.ts";

export { DEFAULT_BUDGET_USD };

class BudgetError extends NovaError {
  override name = "BudgetError";
}

export interface Totals {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

export interface Usage extends Totals {
  steps: (Totals & Pick<Spending, "step" | "service">)[];
}

export function totalOf(all: Spending[]): Totals {
  const sum = (amountOf: (one: Spending) => number): number => all.reduce((total, one) => total + amountOf(one), 0);
  return {
    calls: all.length,
    inputTokens: sum((one) => one.inputTokens),
    outputTokens: sum((one) => one.outputTokens),
    costUsd: all.some((one) => one.costUsd === null) ? null : Number(sum((one) => one.costUsd ?? 0).toFixed(6)),
  };
}

/** What a run has spent, and whether it may spend more. */
export class Meter {
  /** A resumed run sets this to what it had spent before. */
  spent: Spending[] = [];
  readonly #budgetUsd: number;
  readonly #underWay = new Map<Promise<unknown>, number>();

  constructor(budgetUsd = DEFAULT_BUDGET_USD) {
    this.#budgetUsd = budgetUsd;
  }

  /**
   * Runs `call` only if the budget would hold should it cost `mostUsd`, and every call under way its own most.
   * Where it is those others that leave no room, it waits to see what they did cost.
   */
  async spend<T extends { spending?: Spending }>(mostUsd: number, call: () => Promise<T>): Promise<T> {
    while (mostUsd > 0 && this.#committed() + mostUsd > this.#budgetUsd) {
      if (this.#underWay.size === 0)
        throw new BudgetError(
          `The budget of $${this.#budgetUsd} could be passed by another paid call. Raise it with --budget.`,
        );
      await Promise.race(this.#underWay.keys());
    }
    const start = performance.now();
    const result = call().then((value) => {
      if (value.spending) this.spent.push(Object.assign(value.spending, { ms: Math.round(performance.now() - start) }));
      return value;
    });
    const forget = (): boolean => this.#underWay.delete(settled);
    const settled: Promise<unknown> = result.then(forget, forget);
    this.#underWay.set(settled, mostUsd);
    return result;
  }

  usage(): Usage {
    const steps = Map.groupBy(this.spent, ({ step, service }) => `${step} ${service}`);
    const rows = [...steps.values()].flatMap((all) =>
      all[0] ? { step: all[0].step, service: all[0].service, ...totalOf(all) } : [],
    );
    return { ...totalOf(this.spent), steps: rows };
  }

  #committed(): number {
    return [...this.spent.map(({ chargeUsd }) => chargeUsd), ...this.#underWay.values()].reduce(
      (total, usd) => total + usd,
      0,
    );
  }
}
