import { useState } from "preact/hooks";
import { messageOf } from "../../src/core/errors.ts";

export interface Task<T> {
  result?: T;
  error?: string;
  isBusy: boolean;
  run(work: () => Promise<T>): Promise<void>;
}

/** Work that the user sets off, with how it stands. */
export function useTask<T = unknown>(): Task<T> {
  const [state, setState] = useState<Omit<Task<T>, "run">>({ isBusy: false });
  async function run(work: () => Promise<T>): Promise<void> {
    setState(({ result }) => ({ result, isBusy: true }));
    try {
      setState({ result: await work(), isBusy: false });
    } catch (error) {
      setState({ error: messageOf(error), isBusy: false });
    }
  }
  return { ...state, run };
}
