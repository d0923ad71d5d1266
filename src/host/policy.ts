import { messageOf } from "../core/errors.ts";
import type { Decision, Policy, PolicyFunction, PolicyQuestion, Rules, Verdict } from "../core/policy.ts";
import type { Declaration } from "../core/tool.ts";

/** Strictest first. */
const VERDICTS = ["deny", "ask", "allow"] as const;
const compiled = new Map<string, RegExp>();

type Named = Pick<Declaration, "name" | "alias" | "remote">;

const compile = (pattern: string): RegExp => new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`, "s");

/** A rule may name one of Nova's own tools with or without `nova__`. */
function names(pattern: string, { name, alias, remote }: Named): boolean {
  const expression = compiled.getOrInsertComputed(pattern, compile);
  const asOwn = remote ? remote.builtIn === true && remote.tool : `nova__${name}`;
  return [name, alias, asOwn].some((one) => one && expression.test(one));
}

const rulesIn = (policies: Policy[]): Rules[] => policies.filter((policy) => typeof policy !== "function");

/** What the lists say, which is known before any call. */
export function verdictByName(policies: Policy[], tool: Named): Verdict | undefined {
  return VERDICTS.find((verdict) =>
    rulesIn(policies).some((rules) => rules[verdict]?.some((pattern) => names(pattern, tool))),
  );
}

export function timeoutFor(policies: Policy[], tool: Declaration): number | undefined {
  const rules = rulesIn(policies);
  const own = rules
    .flatMap(({ timeouts = {} }) => Object.entries(timeouts))
    .findLast(([pattern]) => names(pattern, tool));
  return own?.[1] ?? tool.timeoutMs ?? rules.findLast(({ timeoutMs }) => timeoutMs)?.timeoutMs;
}

function functionsIn(policies: Policy[]): PolicyFunction[] {
  return policies.flatMap((policy) => {
    if (typeof policy === "function") return policy;
    const { url } = policy;
    return url
      ? async (question: PolicyQuestion) => (await import("./policy-service.ts")).askService(url, question)
      : [];
  });
}

async function consult(policy: PolicyFunction, question: PolicyQuestion): Promise<Decision | undefined> {
  try {
    const said = await policy(question);
    const decision = typeof said === "string" ? { verdict: said } : said;
    if (decision !== undefined && !VERDICTS.includes(decision?.verdict))
      throw new Error(`${JSON.stringify(said)} is not allow, ask or deny`);
    return decision;
  } catch (error) {
    return { verdict: "deny", reason: `the policy could not answer (${messageOf(error)})` };
  }
}

/** The strictest word of all the policies, or nothing where none has one. */
export async function decide(
  policies: Policy[],
  tool: Declaration,
  input: unknown,
  caller?: string,
): Promise<Decision | undefined> {
  const byName = verdictByName(policies, tool);
  const functions = byName === "deny" ? [] : functionsIn(policies);
  if (functions.length === 0) return byName && { verdict: byName };
  const question = { tool: tool.name, input, effects: tool.effects, caller };
  const decisions = [
    byName && { verdict: byName },
    ...(await Promise.all(functions.map((policy) => consult(policy, question)))),
  ];
  return VERDICTS.map((verdict) => decisions.find((decision) => decision?.verdict === verdict)).find(Boolean);
}
