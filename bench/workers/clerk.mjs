import { agent, tool } from "nova-agent";

const input = { type: "object", properties: { order: { type: "string" } } };
const note = tool({ name: "note", description: "Notes an order.", input, run: () => "Noted." });

export const clerk = agent({ name: "clerk", instructions: "Note the order.", tools: [note] });
