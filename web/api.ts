import { token } from "./token.ts";

const NO_ANSWER = "Nova does not answer. If it was stopped, start nova ui again and open the address that it prints.";

export type Query = Record<string, string | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token()}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** With a body it is a POST. Throws the server's own words. */
export async function api<T>(path: string, body?: object): Promise<T> {
  return (await request(path, body)).json();
}
