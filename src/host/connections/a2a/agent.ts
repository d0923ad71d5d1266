// A remote A2A agent as one tool. Each exchange is a step, so a pause or a crash never starts its task a second time.
import { setTimeout as sleep } from "node:timers/promises";
import { type AgentCard, SendMessageRequest, TaskState } from "@a2a-js/sdk";
import type { Client } from "@a2a-js/sdk/client";
import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { type Parts, textOfOutput } from "../../../core/content.ts";
import { NovaError } from "../../../core/errors.ts";
import { clip, oneLine } from "../../../core/text.ts";
import type { Context } from "../../../core/tool.ts";
import { DeniedError, insideOf } from "../../context.ts";
import { CONNECT_TIMEOUT_MS, explained, type Target } from "../session.ts";
import { openAgent } from "./client.ts";
import { type Standing, standingOf } from "./standing.ts";

const FIRST_POLL_MS = 25;
const SLOWEST_POLL_MS = 2000;
/** How long polls may fail, as while its server restarts. The gate's limit on silence is longer. */
const OUTAGE_MS = 30_000;
/** An answer's own request is waited for this long, and then the task is polled. */
const ANSWER_MS = 10_000;
const CANCEL_MS = 2000;
const LONGEST_TEXT = 4000;

const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];
const ENDINGS: Partial<Record<TaskState, string>> = {
  [TaskState.TASK_STATE_CANCELED]: "its task was cancelled",
  [TaskState.TASK_STATE_REJECTED]: "it refused the task",
  [TaskState.TASK_STATE_AUTH_REQUIRED]: "its task needs a sign-in, which Nova cannot give",
};

export interface RemoteAgent {
  version: string;
  listed: ListedTool;
  call(input: unknown, context: Context): Promise<Parts>;
}

interface Peer {
  name: string;
  client: Client;
  explain(error: unknown): NovaError;
}

function listedTool({ name, description, skills }: AgentCard): ListedTool {
  const lines = skills.flatMap((skill) =>
    skill.description === description ? [] : `- ${oneLine(skill.name)}: ${oneLine(skill.description)}`,
  );
  const properties = {
    input: {
      type: "string",
      minLength: 1,
      description: "The request, in plain words, with all that it needs to know.",
    },
    conversation: { type: "string", description: "To follow up: the handle that an earlier result gave." },
  };
  return {
    name: "ask",
    description: clip(
      [`Use to ask the agent ${oneLine(name)}. Returns its answer.`, description, ...lines].join("\n"),
      LONGEST_TEXT,
    ),
    inputSchema: { type: "object", properties, required: ["input"] },
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  };
}

const wordsOf = ({ said }: Standing): string => clip(textOfOutput({ content: said }), LONGEST_TEXT);

/** This process has lost the run, which goes on in another with the same task. */
async function isHandedOn(context: Context): Promise<boolean> {
  const { journal, log } = insideOf(context);
  if (!journal.isBroken || !journal.id) return false;
  return (await (await log()).get(journal.id))?.status !== "cancelled";
}

async function ask({ name, client, explain }: Peer, given: unknown, context: Context): Promise<Parts> {
  const { input, conversation } = given as { input: string; conversation?: string };
  const { signal } = context;
  const step = <T>(label: string, work: () => Promise<T>, idempotent = false): Promise<T> =>
    context.step(`${label} ${name}`, () => work().catch((error) => Promise.reject(explain(error))), { idempotent });
  const get = async (id: string): Promise<Standing> => standingOf(await client.getTask({ tenant: "", id }, { signal }));
  const cancel = (id: string): Promise<unknown> =>
    client
      .cancelTask({ tenant: "", id, metadata: undefined }, { signal: AbortSignal.timeout(CANCEL_MS) })
      .catch(() => {});

  async function send(text: string, contextId?: string, taskId?: string): Promise<Standing> {
    const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], contextId, taskId };
    // The prompt reply to an answer may still show the question.
    const request = SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: !taskId } });
    return standingOf(await client.sendMessage(request, { signal }));
  }

  /** Someone else may have answered while the run was paused, and this answer is not for a later question. */
  async function answer(asked: Standing, text: string): Promise<Standing> {
    const now = await get(asked.task);
    if (now.state !== asked.state || now.saidId !== asked.saidId) return now;
    const working = { ...asked, state: TaskState.TASK_STATE_WORKING };
    return Promise.race([send(text, asked.conversation, asked.task), sleep(ANSWER_MS, working, { ref: false })]);
  }

  async function follow(first: Standing): Promise<Standing> {
    let standing = first;
    let heardAt = Date.now();
    for (let wait = FIRST_POLL_MS; UNDER_WAY.includes(standing.state); wait = Math.min(wait * 1.5, SLOWEST_POLL_MS)) {
      await sleep(wait, undefined, { signal });
      try {
        const earlier = wordsOf(standing);
        standing = await get(first.task);
        heardAt = Date.now();
        context.progress(wordsOf(standing) === earlier ? "" : wordsOf(standing));
      } catch (error) {
        if (/TaskNotFound/.test(Object(error).name) || Date.now() - heardAt > OUTAGE_MS) throw error;
      }
    }
    return standing;
  }

  let standing = await step("send to", () => send(input, conversation));
  const { task } = standing;
  async function onAbort(): Promise<void> {
    if (task && !(await isHandedOn(context).catch(() => true))) await cancel(task);
  }
  signal.addEventListener("abort", onAbort);
  for (;;) {
    const sent = standing;
    const now = UNDER_WAY.includes(sent.state) ? await step("wait for", () => follow(sent), true) : sent;
    if (now.state === TaskState.TASK_STATE_COMPLETED)
      return {
        content: now.result,
        structuredContent: now.conversation ? { conversation: now.conversation } : undefined,
      };
    if (now.state !== TaskState.TASK_STATE_INPUT_REQUIRED)
      throw new NovaError(`${name}: ${ENDINGS[now.state] ?? "its task failed"}. ${wordsOf(now)}`.trim());
    const text = await context.ask(`${name} asks: ${wordsOf(now) || "(it does not say what)"}`).catch(async (error) => {
      if (error instanceof DeniedError) await cancel(task);
      throw error;
    });
    standing = await step("answer", () => answer(now, text));
  }
}

export async function remoteAgent(name: string, target: Target, closed: AbortSignal): Promise<RemoteAgent> {
  const late = AbortSignal.timeout(target.connectTimeoutMs ?? CONNECT_TIMEOUT_MS);
  const { card, client } = await openAgent(target.url ?? "", target.headers, AbortSignal.any([closed, late])).catch(
    (error) => {
      throw late.aborted ? new NovaError("it did not answer in time.") : explained(error, target);
    },
  );
  const explain = (error: unknown): NovaError => new NovaError(`${name}: ${explained(error, target).message}`);
  return {
    version: card.version,
    listed: listedTool(card),
    call: (input, context) => ask({ name, client, explain }, input, context),
  };
}
