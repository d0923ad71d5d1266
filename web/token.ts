const KEY = "nova-token";

/** Moves the token out of the address bar, where a screenshot or a bookmark would show it. Says if there was one. */
export function takeToken(): boolean {
  const given = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (!given) return false;
  localStorage.setItem(KEY, given);
  history.replaceState(null, "", "#/research");
  return true;
}

export const token = (): string | null => localStorage.getItem(KEY);
