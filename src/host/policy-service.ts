// Asks a service in the shape of OPA's data API: https://www.openpolicyagent.org/docs/rest-api#data-api
import * as z from "zod";
import type { Decision, PolicyQuestion } from "../core/policy.ts";

const TIMEOUT_MS = 5000;
const word = z.enum(["allow", "ask", "deny"]);
const reason = z.string().optional();
const reply = z.object({
  result: z.union([
    z.boolean().transform((allow) => ({ verdict: allow ? ("allow" as const) : ("deny" as const) })),
    word.transform((verdict) => ({ verdict })),
    z.object({ verdict: word, reason }),
    z
      .object({ allow: z.boolean(), ask: z.boolean().optional(), reason })
      .transform(({ allow, ask, reason }): Decision => {
        if (ask) return { verdict: "ask", reason };
        return { verdict: allow ? "allow" : "deny", reason };
      }),
  ]),
});

export async function askService(url: string, question: PolicyQuestion): Promise<Decision> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ input: question }),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`its service answered HTTP ${response.status}`);
  // OPA leaves `result` out where the document is undefined.
  const parsed = reply.safeParse(await response.json());
  if (!parsed.success) throw new Error("its service gave no decision");
  return parsed.data.result;
}
