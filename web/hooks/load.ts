import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/core/errors.ts";

export interface Loaded<T> {
  /** After a failure it is the last one that came. */
  value?: T;
  error?: string;
  reload(): Promise<void>;
}

/**
 * Loads now, when `inputs` change, and then every so often while the page is in sight. `load` is given the last value,
 * and may give it back to say that nothing has changed.
 */
export function useLoad<T>(load: (last?: T) => Promise<T>, inputs: unknown[], everyMs?: number): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "reload">>({});
  const latest = useRef({ load, state, turn: 0 });
  Object.assign(latest.current, { load, state });

  async function reload(): Promise<void> {
    const { current } = latest;
    const turn = ++current.turn;
    const next = await current.load(current.state.value).then(
      (value) => ({ value, error: undefined }),
      (error) => ({ value: current.state.value, error: messageOf(error) }),
    );
    const isNews = next.value !== current.state.value || next.error !== current.state.error;
    if (turn === current.turn && isNews) setState(next);
  }

  useLayoutEffect(() => {
    let timer: number | undefined;
    let isWanted = true;
    async function repeat(isDue: boolean): Promise<void> {
      const start = performance.now();
      if (isDue) await reload();
      // An answer that is slow to make is asked for less often, so that watching never keeps Nova busy.
      const rest = Math.max(everyMs ?? 0, Math.min(5 * (performance.now() - start), 10_000));
      if (everyMs && isWanted) timer = window.setTimeout(() => repeat(!document.hidden), rest);
    }
    void repeat(true);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [...inputs, everyMs]);

  return { ...state, reload };
}
