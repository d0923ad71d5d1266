// One call of a connected server's tool, followed to its end if it becomes a task.
import { AsyncLocalStorage } from "node:async_hooks";
import type {
  CallToolResult,
  ElicitRequest,
  ElicitResult,
  Tool as ListedTool,
  RequestOptions,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { NovaError } from "../../core/errors.ts";
import type { Context } from "../../core/tool.ts";
import { currentTrace, tracing } from "../../core/trace.ts";
import { type Session, statusOf } from "./session.ts";

/** The gate has the real limit. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** The call on whose behalf a reply is being read. The SDK does not tell the handler of a server's question. */
export const currentCall = new AsyncLocalStorage<Context>();

export async function answerElicitation(
  server: string,
  params: ElicitRequest["params"],
  context?: Context,
): Promise<ElicitResult> {
  const form = "url" in params ? { url: params.url } : { schema: params.requestedSchema };
  const answer = await context?.elicit({ server, question: params.message, ...form });
  if (!answer?.approved) return { action: answer ? "decline" : "cancel" };
  return { action: "accept", ...("schema" in form && { content: (answer.values ?? {}) as ElicitResult["content"] }) };
}

/** It has no HTTP status, so that a call whose task has begun is never taken for one that can be sent again. */
function lostTask(error: unknown): unknown {
  return statusOf(error) ? new NovaError(`its task was lost (HTTP ${statusOf(error)}), and may have run.`) : error;
}

/** Each poll shows that the task is alive, but only a new status is worth a word. */
function statusReporter(context: Context): (task: { status: string; statusMessage?: string }) => void {
  let latest = "";
  return ({ status, statusMessage = status }) => {
    context.progress(statusMessage === latest ? "" : statusMessage);
    latest = statusMessage;
  };
}

async function followTask(
  { tasks }: Session,
  server: string,
  taskId: string,
  context: Context,
): Promise<CallToolResult> {
  const report = statusReporter(context);
  const answered = new Set<string>();
  try {
    const task = await tasks.waitFor(taskId, {
      signal: context.signal,
      async onUpdate(update) {
        report(update);
        for (const [id, request] of Object.entries(update.status === "input_required" ? update.inputRequests : {})) {
          if (answered.has(id)) continue;
          if (request.method !== "elicitation/create")
            throw new NovaError(`its task needs ${request.method}, which Nova does not offer.`);
          answered.add(id);
          await tasks.update(taskId, {
            [id]: await answerElicitation(server, request.params as ElicitRequest["params"], context),
          });
        }
      },
    });
    if (task.status !== "completed")
      throw new NovaError(task.status === "failed" ? String(task.error.message) : "its task was cancelled.");
    return task.result as CallToolResult;
  } catch (error) {
    tasks.cancel(taskId).catch(() => {});
    throw lostTask(error);
  }
}

/** Revision 2025-11-25 had tasks of another kind, which a tool may require. `tasks/result` waits for the end. */
async function callAsOldTask(
  { client, authorised }: Session,
  params: object,
  options: RequestOptions,
  context: Context,
): Promise<CallToolResult> {
  const state = z.looseObject({
    taskId: z.string(),
    status: z.string(),
    statusMessage: z.string().optional(),
    pollInterval: z.number().optional(),
  });
  const { task } = await authorised(() =>
    client.request({ method: "tools/call", params: { ...params, task: {} } }, z.looseObject({ task: state }), options),
  );
  const about = { taskId: task.taskId };
  const report = statusReporter(context);
  const poll = (): unknown => client.request({ method: "tasks/get", params: about }, state).then(report, () => {});
  const timer = setInterval(poll, Math.max(250, task.pollInterval ?? 1000));
  try {
    return (await client.request(
      { method: "tasks/result", params: about },
      z.looseObject({}),
      options,
    )) as CallToolResult;
  } catch (error) {
    client.request({ method: "tasks/cancel", params: about }, state).catch(() => {});
    throw lostTask(error);
  } finally {
    clearInterval(timer);
  }
}

const PAGES_FIRST = z.object({
  code: z.literal(-32042),
  data: z.object({ elicitations: z.array(z.object({ url: z.string(), message: z.string() })).min(1) }),
});

/** Under revision 2025-11-25 a server may refuse a call until the user has been to some pages, and then take it again. */
async function afterPages<T>(server: string, context: Context, send: () => Promise<T>): Promise<T> {
  try {
    return await send();
  } catch (error) {
    const pages = PAGES_FIRST.safeParse(error).data?.data.elicitations;
    if (!pages) throw error;
    for (const { url, message } of pages) {
      const answer = await context.elicit({ server, question: message, url });
      if (!answer?.approved) throw new NovaError(`the user must first visit a page, and has not. ${message}`);
    }
    return send();
  }
}

export async function callTool(
  session: Session,
  server: string,
  tool: ListedTool,
  input: unknown,
  context: Context,
): Promise<CallToolResult> {
  tracing.tracer?.annotate({
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": session.client.getNegotiatedProtocolVersion(),
  });
  const _meta = currentTrace();
  const params = { name: tool.name, arguments: input as Record<string, unknown>, ...(_meta && { _meta }) };
  const options: RequestOptions = {
    signal: context.signal,
    timeout: NO_TIMEOUT_MS,
    onprogress({ message = "", progress, total }) {
      // All calls share a local server's pipe. The SDK reports progress just before it puts a call's questions.
      currentCall.enterWith(context);
      context.progress(message, progress, total);
    },
  };
  if (tool.execution?.taskSupport === "required") return callAsOldTask(session, params, options, context);
  const reply = await afterPages(server, context, () =>
    session.authorised(() => session.tasks.callTool(params, options)),
  );
  return reply.kind === "result" ? reply.result : followTask(session, server, reply.task.taskId, context);
}
