// nova serve examples/support-bot/bot.ts:support --model PROVIDER:NAME
import { fileURLToPath } from "node:url";
import { agent, knowledge, tool } from "nova-agent";

const handbook = knowledge(fileURLToPath(new URL("../handbook", import.meta.url)));

const refund = tool<{ invoice: string; dollars: number }>({
  name: "refund",
  description: "Refund an invoice. Moves money: use it only where the handbook allows the refund.",
  input: {
    type: "object",
    properties: {
      invoice: { type: "string", description: "The invoice's number." },
      dollars: { type: "number", exclusiveMinimum: 0, description: "How much to pay back." },
    },
    required: ["invoice", "dollars"],
  },
  effects: "write",
  // A real one would call the payment service here.
  run: ({ invoice, dollars }) => ({ refunded: invoice, dollars }),
});

export const support = agent({
  name: "support_bot",
  description: "Kestrel Cloud's support desk. Use for a customer's question or refund. Returns the reply to give them.",
  instructions: `Answer customers' questions about Kestrel Cloud from its handbook, and make the refunds that it allows.
Search before you answer. Where the handbook does not tell, say so.`,
  tools: [handbook.asTool(), refund],
  memory: { messages: 20, refreshEvery: 10 },
  policy: { ask: ["refund"] },
});
