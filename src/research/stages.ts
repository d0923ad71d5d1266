import type { ResearchTools } from "./tools.ts";

export const DEFAULT_ROUNDS = 3;

/** The tools that need nothing but the folder. */
type Plain = Exclude<keyof ResearchTools, "search">;

export type Stage = { title: string } & (
  | { kind: "together"; tools: Plain[]; reviewed?: boolean }
  | { kind: "rounds"; tools: ["queries", "search"] }
);

/** The workflow. `nova research` runs this list, and the MCP prompt is written from it. */
export const STAGES: Stage[] = [
  { title: "Read the brief", kind: "together", tools: ["extract"] },
  { title: "Read its sources", kind: "together", tools: ["local", "web", "github", "video"] },
  { title: "Search for what is missing", kind: "rounds", tools: ["queries", "search"] },
  { title: "Keep the good results", kind: "together", tools: ["keep"] },
  { title: "Pick results to read in full", kind: "together", tools: ["pick"], reviewed: true },
  { title: "Read the picked results", kind: "together", tools: ["found"] },
  { title: "Write research.md", kind: "together", tools: ["write"] },
];
