// Every case of the scale benchmark, in the order of its table.
import { HOST } from "./host.ts";
import { KNOWLEDGE } from "./knowledge.ts";
import type { Case } from "./measure.ts";
import { READING } from "./reading.ts";
import { RESEARCH } from "./research.ts";
import { RUNS } from "./runs.ts";

export const CASES: Case[] = [...RESEARCH, ...READING, ...KNOWLEDGE, ...HOST, ...RUNS];
