// A scripted model for conversations, on the wire of any provider.
import { type ChatCompletionRequest, LLMock } from "@copilotkit/aimock";
import { startAsEveryProvider } from "./providers.ts";

/** Text; tool calls as `[name, arguments]`; or a response in aimock's own form. */
export type Say = string | [string, object][] | object;

export interface ChatModel {
  mock: LLMock;
  /** In OpenAI's shape, whichever provider's was sent. */
  requests: ChatCompletionRequest[];
  config: { model: string; providers: Record<string, { url: string }> };
}

/** A list is said in order. A function is given each request. */
export async function startChatModel(
  script: Say[] | ((request: ChatCompletionRequest) => Say | Promise<Say>),
): Promise<ChatModel> {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  const requests: ChatCompletionRequest[] = [];
  mock.on({ predicate: () => true }, async (request) => {
    requests.push(request);
    const say = Array.isArray(script) ? (script[requests.length - 1] ?? "The script is over.") : await script(request);
    if (!Array.isArray(say)) return (typeof say === "string" ? { content: say } : say) as never;
    const toolCalls = say.map(([name, input]) => ({ name, arguments: JSON.stringify(input) }));
    return { toolCalls, ...(request.model.includes("gemini") && { finishReason: "stop" }) };
  });
  const providers = await startAsEveryProvider(mock);
  return { mock, requests, config: { model: "openai-compatible:scripted", providers } };
}

export const toolNames = (request: ChatCompletionRequest): string[] =>
  (request.tools ?? []).map((tool) => tool.function.name);

/** The text of each tool result in a request. */
export const resultsOf = (request: ChatCompletionRequest): string[] =>
  request.messages.filter(({ role }) => role === "tool").map(({ content }) => String(content));
