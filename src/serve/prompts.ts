import {
  type GetPromptRequest,
  type GetPromptResult,
  INVALID_PARAMS,
  type InputRequests,
  type InputRequiredResult,
  ProtocolError,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { describeIssues } from "../core/schema.ts";
import type { Prompt } from "../core/server.ts";
import type { Context } from "../core/tool.ts";
import { resultsFor } from "./asking.ts";
import { identityOf } from "./client.ts";

/** A prompt is no run, so nothing is stored: it may ask the host once, and is then rendered again with the results. */
export async function getPrompt(
  prompts: Prompt[],
  params: GetPromptRequest["params"],
  context: ServerContext,
): Promise<GetPromptResult | InputRequiredResult> {
  const prompt = prompts.find(({ name }) => name === params.name);
  if (!prompt) throw new ProtocolError(INVALID_PARAMS, `There is no prompt named ${params.name}.`);
  const checked = await prompt.input["~standard"].validate(params.arguments ?? {});
  if (checked.issues) throw new ProtocolError(INVALID_PARAMS, `${prompt.name}: ${describeIssues(checked.issues)}`);

  let wanted: InputRequests | undefined;
  const request: Context["request"] = async (requests) => {
    const results = resultsFor(requests, context.mcpReq.inputResponses);
    if (results) return results as never;
    wanted = requests as InputRequests;
    throw new Error("The prompt waits for the host.");
  };
  try {
    const rendered = await prompt.render(checked.value, { caller: identityOf(context), request });
    const messages =
      typeof rendered === "string" ? [{ role: "user", content: { type: "text", text: rendered } }] : rendered;
    return { description: prompt.description, messages } as GetPromptResult;
  } catch (error) {
    if (wanted) return { resultType: "input_required", inputRequests: wanted };
    throw error;
  }
}
