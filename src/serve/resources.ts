// A definition's resources and templates, as MCP lists, reads and completes them.
import { unescape as unescapeUri } from "node:querystring";
import {
  type CompleteRequest,
  type CompleteResult,
  INVALID_PARAMS,
  type ListResourcesResult,
  ProtocolError,
  type ReadResourceResult,
  ResourceNotFoundError,
  type Server,
  UriTemplate,
} from "@modelcontextprotocol/server";
import { UsageError } from "../core/errors.ts";
import type { ListedResource, Resource, ServerDefinition } from "../core/server.ts";

/** MCP's limit. */
const MOST_COMPLETIONS = 100;
const MOST_SUBSCRIPTIONS = 1000;

const isTemplate = ({ uri }: Resource): boolean => UriTemplate.isTemplate(uri);

function listed({ uri, name = uri, description, mimeType }: Resource): ListedResource {
  return { uri, name, description, mimeType };
}

function asClientsFault(error: unknown): never {
  throw error instanceof UsageError ? new ProtocolError(INVALID_PARAMS, error.message) : error;
}

export function listedResources(all: Resource[]) {
  return {
    resources: all.filter((one) => !isTemplate(one)).map(listed),
    resourceTemplates: all
      .filter(isTemplate)
      .map(listed)
      .map(({ uri, ...rest }) => ({ uriTemplate: uri, ...rest })),
  };
}

/** The first page opens with the single resources. A cursor holds a template's place, and that template's own cursor. */
export async function listResources(all: Resource[], cursor?: string): Promise<ListResourcesResult> {
  const families = all.filter(({ list }) => list);
  const [, place = "0", own] = /^(\d+):(.+)?$/s.exec(Buffer.from(cursor ?? "", "base64url").toString()) ?? [
    "",
    cursor && "-1",
  ];
  const at = Number(place);
  const family = families[at];
  if (cursor && !family) throw new ProtocolError(INVALID_PARAMS, "The cursor is not one that this server gave.");
  const page = await family?.list?.(own).catch(asClientsFault);
  const next = page?.nextCursor ? `${at}:${page.nextCursor}` : families[at + 1] && `${at + 1}:`;
  return {
    resources: [...(cursor ? [] : listedResources(all).resources), ...(page?.resources ?? [])],
    nextCursor: next && Buffer.from(next).toString("base64url"),
  };
}

function variablesIn(uri: string, resource: Resource): Record<string, string> | undefined {
  if (!isTemplate(resource)) return uri === resource.uri ? {} : undefined;
  const matched = new UriTemplate(resource.uri).match(uri);
  if (!matched) return undefined;
  // Unlike decodeURIComponent, this takes a stray percent sign as it stands.
  return Object.fromEntries(Object.entries(matched).map(([name, value]) => [name, unescapeUri(String(value))]));
}

/** Single resources come before templates. */
function matching(all: Resource[], uri: string): { resource: Resource; variables: Record<string, string> }[] {
  return all
    .toSorted((a, b) => Number(isTemplate(a)) - Number(isTemplate(b)))
    .flatMap((resource) => {
      const variables = variablesIn(uri, resource);
      return variables ? [{ resource, variables }] : [];
    });
}

export async function readResource(all: Resource[], uri: string, caller?: string): Promise<ReadResourceResult> {
  for (const { resource, variables } of matching(all, uri)) {
    const read = async () => resource.read(variables, { caller });
    const found = await read().catch(asClientsFault);
    if (found === undefined) continue;
    const body = typeof found === "string" ? { text: found } : { blob: Buffer.from(found).toString("base64") };
    return { contents: [{ uri, mimeType: resource.mimeType, ...body }] };
  }
  throw new ResourceNotFoundError(uri);
}

/** Takes a 2025 client's subscriptions, for as long as it is connected. */
export function takeSubscriptions(server: Server, all: Resource[]): void {
  const stops = new Map<string, (() => void) | undefined>();
  server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
    const [match] = matching(all, uri);
    if (!match) throw new ResourceNotFoundError(uri);
    if (stops.size >= MOST_SUBSCRIPTIONS)
      throw new ProtocolError(INVALID_PARAMS, `A client may have ${MOST_SUBSCRIPTIONS} subscriptions.`);
    const changed = (): void => void server.sendResourceUpdated({ uri }).catch(() => {});
    if (!stops.has(uri)) stops.set(uri, match.resource.watch?.(changed, match.variables));
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    stops.get(uri)?.();
    stops.delete(uri);
    return {};
  });
  server.onclose = () => {
    for (const stop of stops.values()) stop?.();
  };
}

export async function completeVariable(
  { resources, prompts }: ServerDefinition,
  { ref, argument }: CompleteRequest["params"],
): Promise<CompleteResult> {
  const resource = resources.find(({ uri }) => ref.type === "ref/resource" && uri === ref.uri);
  if (!resource && !prompts.some(({ name }) => ref.type === "ref/prompt" && name === ref.name)) {
    throw new ProtocolError(
      INVALID_PARAMS,
      `There is no ${ref.type === "ref/prompt" ? `prompt ${ref.name}` : `template ${ref.uri}`}.`,
    );
  }
  const values = (await resource?.complete?.(argument.name, argument.value)) ?? [];
  return { completion: { values: values.slice(0, MOST_COMPLETIONS), hasMore: values.length > MOST_COMPLETIONS } };
}
