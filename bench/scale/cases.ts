// Every case of the scale benchmark, in the order of its table.
import { KNOWLEDGE } from "./knowledge.ts";
import type { Case } from "./measure.ts";
import { READING } from "./reading.ts";
import { RESEARCH } from "./research.ts";

export const CASES: Case[] = [...RESEARCH, ...READING, ...KNOWLEDGE];
