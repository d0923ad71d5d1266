// A2A's operations, on the same runs as MCP's. The SDK's own handler would keep each task a second time.
import { AgentCard, type Message, type SendMessageRequest, type StreamResponse, type Task } from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import type { Tool } from "../../core/tool.ts";
import type { Calls } from "../calls.ts";
import { hasMemory, servedName } from "../listing.ts";
import { cardOf, type Listing } from "./card.ts";
import { answerIn, inputIn } from "./message.ts";
import { CONVERSATION_PREFIX, contextOf, type Served, taskOf } from "./task.ts";

/** How often a request that waits looks for progress, and whether its caller is still there. */
const LOOK_MS = 1000;
/** Proxies close a stream that is silent for a minute. */
const LONGEST_SILENCE_MS = 15_000;
const LONGEST_CONTEXT_ID = 200;
/** A run's id may be made from a message's, if that is as hard to guess. */
const SHORTEST_UNIQUE_ID = 16;

export interface Requester {
  identity?: string;
  /** It has hung up, or the server is stopping. Its task goes on. */
  hasLeft(): boolean;
}

const hasEnded = ({ run }: Served): boolean => run.outcome !== undefined && run.outcome.status !== "paused";
const gistOf = ({ status }: Task): string => `${status?.state} ${status?.message?.messageId}`;
const noPush = (): Promise<never> => Promise.reject(new PushNotificationNotSupportedError());
const unsupported = (message: string) => (): Promise<never> => Promise.reject(new UnsupportedOperationError(message));

/** For one request. */
export class Handler implements A2ARequestHandler {
  readonly #calls: Calls;
  readonly #listing: Listing;
  readonly #requester: Requester;

  constructor(calls: Calls, listing: Listing, requester: Requester) {
    this.#calls = calls;
    this.#listing = listing;
    this.#requester = requester;
  }

  createTaskPushNotificationConfig = noPush;
  getTaskPushNotificationConfig = noPush;
  listTaskPushNotificationConfigs = noPush;
  deleteTaskPushNotificationConfig = noPush;
  getAuthenticatedExtendedAgentCard = unsupported("There is no extended card.");
  listTasks = unsupported("Tasks are not listed, as callers may share a token. Keep each task's id.");

  /** The transports read only its capabilities. */
  async getAgentCard(): Promise<AgentCard> {
    return AgentCard.fromJSON(cardOf(this.#listing, "", false));
  }

  async sendMessage(request: SendMessageRequest): Promise<Task> {
    let served = await this.#take(request);
    while (!served.run.outcome && !request.configuration?.returnImmediately && !this.#requester.hasLeft())
      served = await this.#later(served);
    return this.#view(served);
  }

  async *sendMessageStream(request: SendMessageRequest): AsyncGenerator<StreamResponse, void, undefined> {
    yield* this.#updates(await this.#take(request));
  }

  async *resubscribe({ id }: { id: string }): AsyncGenerator<StreamResponse, void, undefined> {
    const served = await this.#find(id);
    if (hasEnded(served)) throw new UnsupportedOperationError("That task has ended. Get it instead.");
    yield* this.#updates(served);
  }

  async getTask({ id }: { id: string }): Promise<Task> {
    const served = await this.#find(id);
    if (served.run.status === "interrupted") await this.#calls.resume(served.run);
    return this.#view(served);
  }

  async cancelTask({ id }: { id: string }): Promise<Task> {
    await this.#calls.cancel((await this.#find(id)).run.id);
    const served = await this.#find(id);
    if (served.run.status !== "cancelled") throw new TaskNotCancelableError("That task has ended.");
    return this.#view(served);
  }

  #view(served: Served): Task {
    return taskOf(served, this.#calls.progressOf(served.run.id));
  }

  async #find(id: string): Promise<Served> {
    const run = await this.#calls.find(/^\w*/.exec(id)?.[0] ?? "", this.#requester.identity);
    const tool = this.#listing.skills.find(({ name }) => name === run?.tool);
    if (!run || !tool) throw new TaskNotFoundError("You have no such task.");
    const pause = run.outcome?.status === "paused" ? run.outcome.pause : undefined;
    const isOpen = pause?.kind !== "review" && pause?.kind !== "request" && this.#calls.gate.callerApproves(tool);
    return { id, run, tool, open: isOpen ? pause : undefined };
  }

  async #later({ id, run }: Served): Promise<Served> {
    await this.#calls.follow(run.id, { signal: new AbortController().signal, withinMs: LOOK_MS, onEvent() {} });
    return this.#find(id);
  }

  /** The task, and its changes until it pauses or ends. A quick one has ended already, and still gets its last events. */
  async *#updates(first: Served): AsyncGenerator<StreamResponse, void, undefined> {
    let served = first;
    let shown = this.#view(hasEnded(first) ? { ...first, run: { ...first.run, outcome: undefined } } : first);
    let shownAt = Date.now();
    yield { payload: { $case: "task", value: shown } };
    do {
      if (!served.run.outcome) served = await this.#later(served);
      const task = this.#view(served);
      const about = { taskId: task.id, contextId: task.contextId, metadata: undefined };
      for (const artifact of task.artifacts)
        yield { payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } } };
      const isNews = served.run.outcome || gistOf(task) !== gistOf(shown);
      if (!isNews && Date.now() - shownAt < LONGEST_SILENCE_MS) continue;
      [shown, shownAt] = [task, Date.now()];
      yield { payload: { $case: "statusUpdate", value: { ...about, status: task.status } } };
    } while (!served.run.outcome && !this.#requester.hasLeft());
  }

  async #take({ message, configuration, metadata }: SendMessageRequest): Promise<Served> {
    if (!message?.messageId) throw new RequestMalformedError("A message with a messageId is needed.");
    if (configuration?.taskPushNotificationConfig) return noPush();
    if (message.contextId.length > LONGEST_CONTEXT_ID)
      throw new RequestMalformedError(`A contextId may have ${LONGEST_CONTEXT_ID} characters at most.`);
    if (message.taskId) return this.#answer(await this.#find(message.taskId), message);
    const { skills } = this.#listing;
    const named = message.metadata?.skill ?? metadata?.skill;
    const tool = skills.find((skill) => named === undefined || servedName(skill) === named);
    if (!tool) throw new RequestMalformedError(`The skill must be one of: ${skills.map(servedName).join(", ")}.`);
    return this.#start(tool, message);
  }

  async #start(tool: Tool, message: Message): Promise<Served> {
    const { messageId, contextId } = message;
    const given = inputIn(message, tool);
    const conversation = hasMemory(tool) && CONVERSATION_PREFIX + (contextId || crypto.randomUUID());
    const once = messageId.length >= SHORTEST_UNIQUE_ID ? JSON.stringify([messageId, contextId, given]) : undefined;
    const input = conversation ? { ...given, conversation } : given;
    const run = await this.#calls.begin(tool, input, this.#requester.identity, once);
    return this.#find(conversation || !contextId ? run : `${run}.${contextId}`);
  }

  /** A message that does not answer the pause leaves the task as it is, which says what it waits for. */
  async #answer(served: Served, { messageId, ...said }: Message): Promise<Served> {
    const { id, run, open } = served;
    if (said.contextId && said.contextId !== contextOf(served))
      throw new RequestMalformedError("That task belongs to another context.");
    // A yes that is sent twice must not approve the next pause too.
    const entries = await (await this.#calls.gate.log()).entries(run.id);
    if (entries.some((entry) => entry.type === "answer" && entry.answer.values?.messageId === messageId)) return served;
    if (hasEnded(served))
      throw new UnsupportedOperationError("That task has ended. Leave out taskId to start another.");
    if (!run.outcome) throw new UnsupportedOperationError("That task is working, and has not asked for input.");
    const answer = open && answerIn({ messageId, ...said }, open);
    if (answer) await this.#calls.resume(run, { ...answer, values: { messageId } });
    return this.#find(id);
  }
}
