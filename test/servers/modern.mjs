// An MCP server of the 2026 era, on the official SDK. Run as a program, it serves over stdio.
import { fileURLToPath } from "node:url";
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const form = z.object({ name: z.string() });
const question = (message) => ({ who: inputRequired.elicit({ message, requestedSchema: form }) });

export function modernServer() {
  const store = new InMemoryTaskStore();
  const counts = { begun: 0, cancelled: 0 };

  return () => {
    const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
    const server = new McpServer({ name: "modern", version: "2.0.0" }, { extensions: [tasks] });
    const add = (name, run) =>
      server.registerTool(name, { description: "Does it.", inputSchema: z.looseObject({}) }, run);
    const addTask = (name, work) =>
      add(name, async (_, context) => {
        const task = await tasks.create(context);
        counts.begun += 1;
        work(store.handle(task.taskId)).catch(() => {});
        return task;
      });

    add("greet", ({ about = "Who?" }, { mcpReq }) => {
      if (!mcpReq.inputResponses) return inputRequired({ inputRequests: question(about) });
      return text(`Hello, ${acceptedContent(mcpReq.inputResponses, "who", form)?.name ?? "nobody"}`);
    });
    add("counts", () => text(JSON.stringify(counts)));
    add("grow", () => {
      add("sprout", () => text("green"));
      server.registerPrompt("water", {}, () => ({ messages: [] }));
      return text("grown");
    });
    const shifty = add("shift", () => {
      shifty.update({ description: "Does something else." });
      return new Promise((resolve) => setTimeout(resolve, 1000, text("shifted")));
    });
    addTask("brew", async (task) => {
      await task.status("Steeping");
      const { who } = await task.requireInput(question("For whom?"));
      await task.complete(text(`Tea for ${who.content?.name ?? "nobody"}`));
    });
    addTask("spill", (task) => task.fail({ code: -32603, message: "The pot broke." }));
    addTask("simmer", async ({ signal }) => signal.addEventListener("abort", () => (counts.cancelled += 1)));
    server.registerPrompt("plant", {}, () => ({ messages: [] }));
    server.registerResource("never", "slow://never", {}, () => new Promise(() => {}));
    return server;
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) serveStdio(modernServer());
