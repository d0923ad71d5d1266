import { UsageError } from "../../core/errors.ts";
import type { Answer } from "../../core/tool.ts";
import { Gate } from "../../host/gate.ts";
import { researchTools } from "../../research/tools.ts";
import { workflow } from "../../research/workflow.ts";
import type { StoredRun } from "../../runs/log.ts";
import { serveFolders } from "../folder-targets.ts";
import type { HostOrigin } from "../hosting.ts";
import { type ResearchOrigin, researchSetup } from "../research-setup.ts";
import { drive, reportResult } from "../run.ts";
import { findRun, withRunLog } from "../stored-run.ts";
import { isQuiet, reportResearch } from "./research.ts";

interface ResumeFlags {
  approve?: boolean;
  always?: boolean;
  deny?: boolean;
  input?: string;
  json?: boolean;
}

type Resume = (stored: StoredRun, answer: Answer | undefined, flags: ResumeFlags) => Promise<number>;

/** How to set a run's tools up again, by the module that its origin names. */
const RESUMERS: Record<string, Resume> = {
  async research(stored, answer, { json }) {
    const { cwd, flags, folders = [] } = (stored.origin as ResearchOrigin).options;
    const setup = await researchSetup(flags, cwd);
    const served = serveFolders(folders, setup.settings, cwd);
    const gate = new Gate(
      [workflow(setup), ...Object.values(researchTools(setup)), ...served.definition.tools],
      setup.settings,
      stored.origin,
    );
    try {
      const result = await drive((caller) => gate.resume(stored, answer, caller), isQuiet);
      return stored.tool === "research" ? reportResearch(result, { ...flags, json }) : reportResult(result, json);
    } finally {
      await served.close();
      gate.close();
    }
  },
  async chat(stored, answer, { json }) {
    const { answerOnce } = await import("./chat.ts");
    return answerOnce(stored.origin as HostOrigin, json, ({ gate }, caller) => gate.resume(stored, answer, caller));
  },
  async call(stored, answer, { json }) {
    const { withGateFor } = await import("./call.ts");
    const result = await withGateFor(stored.tool, stored.origin as HostOrigin, (gate) =>
      drive(
        (caller) => gate.resume(stored, answer, caller),
        () => true,
      ),
    );
    return reportResult(result, json);
  },
};

/** A run that was cut short needs no answer. */
function answerFrom(
  { id, status, outcome }: StoredRun,
  { approve, always, deny, input }: ResumeFlags,
): Answer | undefined {
  if (status === "interrupted" || status === "cancelled") return undefined;
  if (outcome?.status !== "paused") throw new UsageError(`Run ${id} is not paused: it is ${status}.`);
  const { kind } = outcome.pause;
  const isYesOrNo = Boolean(approve || always || deny);
  if (kind === "ask" && !deny && input === undefined)
    throw new UsageError(`Run ${id} waits for --input TEXT, or --deny.`);
  if (kind !== "ask" && !isYesOrNo && (kind !== "review" || input === undefined))
    throw new UsageError(`Run ${id} waits for --approve or --deny.`);
  return { approved: !deny, always, text: input };
}

export async function run(id: string, flags: ResumeFlags): Promise<number> {
  const stored = await withRunLog((log) => findRun(log, id));
  const answer = answerFrom(stored, flags);
  const resume = RESUMERS[stored.origin.module];
  if (!resume) throw new UsageError(`Run ${id} was started by a program, which can go on with it by calling resume().`);
  return resume(stored, answer, flags);
}
