// The address's fragment says what is shown: `#/runs?id=…`.
import { useEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "../api.ts";

export const linkTo = (path: string, query: Query = {}): string => withQuery(`#/${path}`, query);

export function useRoute(): { path: string; query: Query } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [path = "", query] = hash.slice(2).split("?");
  return { path, query: Object.fromEntries(new URLSearchParams(query)) };
}
