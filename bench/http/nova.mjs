import { tool } from "nova-agent";
import { z } from "zod";

export const echo = tool({
  name: "echo",
  description: "Echoes.",
  input: z.object({ text: z.string() }),
  effects: "read",
  run: ({ text }) => text,
});
