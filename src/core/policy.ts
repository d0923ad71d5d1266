export type Verdict = "allow" | "ask" | "deny";

/** In a pattern, `*` stands for any characters. Deny beats ask, and ask beats allow. */
export interface Rules {
  allow?: string[];
  ask?: string[];
  deny?: string[];
  /** How long a call may go without progress, unless the tool sets its own limit. */
  timeoutMs?: number;
  /** The same by pattern. It beats the tool's own limit. */
  timeouts?: Record<string, number>;
  /** A service in the shape of OPA's data API, asked about every call. */
  url?: string;
  /** Whether an MCP client may answer the pauses of its own runs. Default: on stdio only. Any `false` wins. */
  callerApproves?: boolean;
}

export interface PolicyQuestion {
  tool: string;
  input: unknown;
  effects: "read" | "write";
  /** Who is calling, where a server authenticates its callers. */
  caller?: string;
}

export interface Decision {
  verdict: Verdict;
  reason?: string;
}

/** Giving nothing leaves the call to the other rules. If it throws, the call is refused. */
export type PolicyFunction = (
  question: PolicyQuestion,
) => Verdict | Decision | undefined | Promise<Verdict | Decision | undefined>;

export type Policy = Rules | PolicyFunction;

export function callerApprovesBy(policies: (Policy | undefined)[]): boolean | undefined {
  const said = policies.map((policy) => (typeof policy === "function" ? undefined : policy?.callerApproves));
  return said.includes(false) ? false : said.find(Boolean);
}
