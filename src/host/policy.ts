import type { Policy } from "../config/schema.ts";

export type Verdict = "allow" | "ask" | "deny";

function matches(pattern: string, name: string): boolean {
  const literals = pattern.split("*").map((literal) => literal.replace(/\W/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(name);
}

/** Deny beats ask, and with no rule Nova's own tools run. A rule may name one with or without `nova__`. */
export function verdictOn(policy: Policy, tool: string): Verdict {
  const applies = (pattern: string): boolean => matches(pattern, tool) || matches(pattern, `nova__${tool}`);
  if (policy.deny?.some(applies)) return "deny";
  return policy.ask?.some(applies) ? "ask" : "allow";
}
