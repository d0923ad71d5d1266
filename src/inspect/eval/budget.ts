// One budget for runs that go side by side.

export interface Share {
  usd: number;
  /** Gives back what the run did not spend. */
  settle(spentUsd: number): void;
}

/** A share is set aside while its run lasts, so that the others cannot spend it too. At most `slots` are out at once. */
export function sharedBudget(totalUsd: number, slots: number): () => Share {
  let left = totalUsd;
  let freeSlots = slots;
  return function lend() {
    const usd = Math.floor((Math.max(0, left) / freeSlots) * 1e6) / 1e6;
    left -= usd;
    freeSlots--;
    return {
      usd,
      settle(spentUsd) {
        left += usd - spentUsd;
        freeSlots++;
      },
    };
  };
}
