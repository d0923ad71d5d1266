import { server, tool } from "nova-agent";
import * as z from "zod";
import * as store from "./store.ts";

const ticket_id = z.int().positive().describe("The ticket's number, such as 104.");

function existing(id: number): store.Ticket {
  const ticket = store.get(id);
  if (!ticket) throw new Error(`There is no ticket ${id}. Find its number with search_tickets.`);
  return ticket;
}

const searchTickets = tool({
  name: "search_tickets",
  description: "Use to find support tickets when you do not have a number. Returns summaries, newest first.",
  input: z.object({
    query: z
      .string()
      .default("")
      .describe("One or two words from the subject, the text or the customer's name. Leave it out to list all."),
    status: z.enum(["open", "pending", "closed", "all"]).default("all").describe("Only tickets in this state."),
    limit: z.int().min(1).max(50).default(10).describe("The most tickets to return."),
  }),
  effects: "read",
  run: ({ query, status, limit }) => ({ tickets: store.search(query, status, limit) }),
});

const getTicket = tool({
  name: "get_ticket",
  description: "Use to read one ticket when you have its number. Returns its status, customer, whole text and notes.",
  input: z.object({ ticket_id }),
  effects: "read",
  run: (input) => existing(input.ticket_id),
});

const addInternalNote = tool({
  name: "add_internal_note",
  description:
    "Use only when asked to note something on a ticket. Adds a note that staff see and the customer does not. Returns a receipt.",
  input: z.object({ ticket_id, note: z.string().min(1).describe("What to write down.") }),
  effects: "write",
  run(input) {
    store.addNote(existing(input.ticket_id).id, input.note);
    return `The note is on ticket ${input.ticket_id}.`;
  },
});

export const tickets = server({
  name: "tickets",
  tools: [searchTickets, getTicket, addInternalNote],
  resources: [
    {
      uri: "tickets://{ticket_id}",
      description: "One ticket, with its notes.",
      mimeType: "application/json",
      read: async (given) => JSON.stringify(store.get(Number(given.ticket_id))),
    },
  ],
  prompts: [
    {
      name: "handover",
      description: "Sum up a ticket for the colleague who takes it over.",
      input: z.object({ ticket_id: z.string().describe("The ticket's number.") }),
      render: (given) =>
        `Write a hand-over for this ticket: the problem, what has been done, and the next step.\n\n${JSON.stringify(existing(Number(given.ticket_id)))}`,
    },
  ],
});
