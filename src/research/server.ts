import type { Resource, ServerDefinition } from "../core/server.ts";
import { VERSION } from "../core/version.ts";
import { BRIEF_FILE, RESULT_FILE } from "./names.ts";
import { workflowPrompt } from "./prompt.ts";
import { providerOf, type Setup } from "./setup.ts";
import { researchTools } from "./tools.ts";

const megabytes = (bytes: number): number => Math.round(bytes / 1e5) / 10;

function json(name: string, description: string, read: () => object): Resource {
  return {
    uri: `system://${name}`,
    name,
    description,
    mimeType: "application/json",
    read: async () => JSON.stringify(read(), null, 2),
  };
}

export function researchServer(setup: Setup): ServerDefinition {
  const tools = researchTools(setup);
  const prompt = workflowPrompt(tools);
  return {
    name: "nova",
    instructions: `Turns a folder's ${BRIEF_FILE} into a ${RESULT_FILE} of exact, linked quotes. The prompt ${prompt.name} gives the order of the tools.`,
    tools: Object.values(tools),
    prompts: [prompt],
    resources: [
      // Nothing from the environment goes in here: hosts show resources to their models.
      json("status", "The server's version, uptime and search provider.", () => ({
        status: "ok",
        version: VERSION,
        node: process.version,
        platform: process.platform,
        uptime_seconds: Math.round(process.uptime()),
        search_provider: providerOf(setup.settings) ?? null,
      })),
      json("memory", "The server's use of memory, in megabytes.", () => {
        const { rss, heapUsed, heapTotal } = process.memoryUsage();
        return { rss_mb: megabytes(rss), heap_used_mb: megabytes(heapUsed), heap_total_mb: megabytes(heapTotal) };
      }),
    ],
  };
}
