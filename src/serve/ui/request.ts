import type { Context, Hono } from "hono";
import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { describeIssues } from "../../core/schema.ts";

/** What one view asks of the server. */
export interface Api {
  routes: Hono;
  close(): Promise<void>;
}

export async function bodyOf<T>({ req }: Context, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await req.json().catch(() => undefined));
  if (!parsed.success) throw new UsageError(describeIssues(parsed.error.issues));
  return parsed.data;
}

/** Of AG-UI's RunAgentInput, the part that Nova reads. What is to be done travels in `forwardedProps`. */
export function runInput<T extends z.ZodType>(forwardedProps: T) {
  return z.object({ threadId: z.string(), runId: z.string(), forwardedProps });
}
