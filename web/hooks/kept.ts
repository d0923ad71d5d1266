import { useState } from "preact/hooks";

/** State that outlasts a change of view and a reload, for as long as the tab is open. `undefined` forgets it. */
export function useKept<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const [value, setValue] = useState<T | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
  );
  function keep(next: T | undefined): void {
    setValue(next);
    if (next === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(next));
  }
  return [value, keep];
}
