import * as z from "zod";
import { MODEL_PROVIDERS, MODEL_STEPS, PROVIDERS, SERVICES } from "./services.ts";

const address = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const patterns = (description: string) => z.array(z.string()).optional().describe(description);

const policy = z.strictObject({
  allow: patterns("Tools that run without asking. `*` stands for any characters."),
  ask: patterns("Tools that need approval. Ask beats allow."),
  deny: patterns("Tools that never run. Deny beats ask."),
  timeoutMs: z
    .int()
    .positive()
    .optional()
    .describe("How long a tool call may go without progress, unless the tool sets its own limit."),
  timeouts: z
    .record(z.string(), z.int().positive())
    .optional()
    .describe("The same, in milliseconds, for each pattern of names."),
  url: address.optional().describe("A service in the shape of OPA's data API, asked about every call."),
  callerApproves: z
    .boolean()
    .optional()
    .describe("Whether an MCP client may answer the pauses of its own runs. Default: on stdio only."),
});

const most = (description: string) => z.int().positive().optional().describe(description);

const http = z.strictObject({
  maxBodyBytes: most("The largest request. Default: 4 MiB."),
  maxConcurrent: most("The most requests under way at once, and the most calls. Default: 1,000."),
  requestsPerMinute: most("For each caller. Default: 120,000."),
  maxSessions: most("The most sessions of 2025 clients. Default: 5,000."),
  sessionIdleMs: most("When an unused session ends. Default: 30 minutes."),
  stopWithinMs: most("How long a stop waits for work under way. Default: 10 seconds."),
});

const service = z.strictObject({
  url: address.optional().describe("Replaces the service's base address."),
  concurrency: z.int().positive().optional().describe("How many requests it is sent at once."),
});

const price = z.strictObject({ input: z.number().min(0), output: z.number().min(0) });

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  model: z.string().optional().describe("PROVIDER:NAME, or `none`."),
  models: z
    .partialRecord(z.enum(MODEL_STEPS), z.string())
    .optional()
    .describe("Another model, or `none`, for one step."),
  providers: z.partialRecord(z.enum(MODEL_PROVIDERS), service).optional().describe("Settings for each model provider."),
  reasoning: z
    .enum(["none", "minimal", "low", "medium", "high"])
    .optional()
    .describe("How hard a reasoning model thinks."),
  contextTokens: z
    .int()
    .min(1024)
    .optional()
    .describe("The size of the model's context, for a local server above all."),
  prices: z.record(z.string(), price).optional().describe("US dollars for a million tokens, by PROVIDER:NAME."),
  budgetUsd: z.number().min(0).optional().describe("The most that one run may spend. Default: 2."),
  embeddingModel: z
    .string()
    .optional()
    .describe(
      "Makes a folder's search hybrid: PROVIDER:NAME, a Hugging Face name such as Xenova/all-MiniLM-L6-v2, or `none`.",
    ),
  search: z
    .enum([...PROVIDERS, "none"])
    .optional()
    .describe("The search provider for research."),
  services: z.partialRecord(z.enum(SERVICES), service).optional().describe("Settings for each outside service."),
  firecrawl: z.boolean().optional().describe("Send pages that need JavaScript to Firecrawl."),
  allowHosts: z.array(z.string()).optional().describe("Private hosts that may be fetched, as HOST or HOST:PORT."),
  contact: z.string().optional().describe("Your e-mail or web address, for the User-Agent."),
  replyWithinMs: z.int().positive().optional().describe("When a long MCP call answers with what is done so far."),
  http: http.optional().describe("The limits of `nova serve --transport http`."),
  mcpServers: z.record(z.string(), z.looseObject({})).optional().describe("MCP servers to connect to, by name."),
  policy: policy.optional(),
  maxSteps: z
    .int()
    .positive()
    .optional()
    .describe("The most model calls that an agent makes for one message. Default: 50."),
  maxRunTokens: z.int().positive().optional().describe("The most tokens that one run may use. Default: 2,000,000."),
  toolSearchTokens: z
    .int()
    .min(0)
    .optional()
    .describe("Above this size, tool definitions are found by search. Default: 6,000."),
});

export type Config = z.infer<typeof configSchema>;

export type ServiceName = (typeof SERVICES)[number];
