// Finding a resource or a prompt among the servers, and attaching resources to a message.
import { textOfPart } from "../../core/content.ts";
import { UsageError } from "../../core/errors.ts";
import type { Connection } from "../../host/connections/connection.ts";
import { delimited } from "../../models/prompt.ts";

const MENTION = /(?<=^|\s)@(\S+)/g;
const MOST_ATTACHED = 200_000;

interface Found {
  server: Connection;
  /** A resource's URI, or a prompt's name. */
  id: string;
}

/** `SERVER__NAME` says which server is meant, where several have the name. */
function only(
  servers: Connection[],
  given: string,
  idsIn: (server: Connection, name: string) => string[],
): Found | undefined {
  const found = servers.flatMap((server) => {
    const name = given.startsWith(`${server.name}__`) ? given.slice(server.name.length + 2) : given;
    return idsIn(server, name).map((id) => ({ server, id }));
  });
  if (found.length > 1)
    throw new UsageError(`${given} could be ${found.map(({ server, id }) => `${server.name}__${id}`).join(" or ")}.`);
  return found[0];
}

export function findResource(servers: Connection[], given: string): Found | undefined {
  const listed = ({ resources }: Connection, name: string): string[] =>
    resources.filter((one) => one.uri === name || one.name === name).map(({ uri }) => uri);
  const templated = ({ templates }: Connection, uri: string): string[] =>
    uri.includes(":") && templates.some(({ uriTemplate }) => uri.startsWith(uriTemplate.split("{", 1)[0] ?? ""))
      ? [uri]
      : [];
  return only(servers, given, listed) ?? only(servers, given, templated);
}

export function findPrompt(servers: Connection[], given: string): Found | undefined {
  return only(servers, given, ({ prompts }, name) => (prompts.some((prompt) => prompt.name === name) ? [name] : []));
}

export async function textOfResource({ server, id }: Found, signal?: AbortSignal): Promise<string> {
  const { contents } = await server.readResource(id, signal);
  return contents.map((resource) => textOfPart({ type: "resource", resource })).join("\n");
}

/** The message, and after it each resource that it mentions. An `@word` that names none is only a word. */
export async function withAttachments(servers: Connection[], message: string, signal?: AbortSignal): Promise<string> {
  const attached = new Map<string, string>();
  for (const [, mention = ""] of message.matchAll(MENTION)) {
    const found = findResource(servers, mention.replace(/[.,;:!?)]+$/, "")) ?? findResource(servers, mention);
    if (!found && mention.includes("://"))
      throw new UsageError(`No server has the resource ${mention}. /resources lists them.`);
    if (!found || attached.has(found.id)) continue;
    const text = await textOfResource(found, signal);
    if (text.length > MOST_ATTACHED)
      throw new UsageError(`${found.id} has ${text.length} characters, and at most ${MOST_ATTACHED} can be attached.`);
    attached.set(found.id, delimited("resource", { uri: found.id }, text));
  }
  return [message, ...attached.values()].join("\n\n");
}
