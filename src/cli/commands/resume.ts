import { UsageError } from "../../core/errors.ts";
import { Gate } from "../../host/gate.ts";
import { researchTools } from "../../research/tools.ts";
import { workflow } from "../../research/workflow.ts";
import { EXIT } from "../exit.ts";
import { serveFolders } from "../folder-targets.ts";
import { printJson } from "../output.ts";
import { type ResearchOrigin, researchSetup } from "../research-setup.ts";
import { drive, reportUnfinished } from "../run.ts";
import { findRun, withRunLog } from "../stored-run.ts";
import { QUIET, reportResearch } from "./research.ts";

interface ResumeFlags {
  approve?: boolean;
  deny?: boolean;
  input?: string;
  json?: boolean;
}

export async function run(id: string, { approve, deny, input, json }: ResumeFlags): Promise<number> {
  if (!approve && !deny && input === undefined)
    throw new UsageError("Give an answer: --approve, --deny or --input TEXT.");
  const stored = await withRunLog((log) => findRun(log, id));
  if (stored.outcome?.status !== "paused") throw new UsageError(`Run ${id} is not paused: it is ${stored.status}.`);
  if (stored.outcome.pause.kind === "approval" && !approve && !deny)
    throw new UsageError(`Run ${id} waits for --approve or --deny.`);

  const { cwd, flags, folders = [] } = (stored.origin as ResearchOrigin).options;
  const setup = await researchSetup(flags, cwd);
  const served = serveFolders(folders, setup.settings, cwd);
  const gate = new Gate(
    [workflow(setup), ...Object.values(researchTools(setup)), ...served.definition.tools],
    setup.settings,
    stored.origin,
  );
  try {
    const result = await drive((caller) => gate.resume(stored, { approved: !deny, text: input }, caller), QUIET);
    if (stored.tool === "research") return reportResearch(result, { ...flags, json });
    if (result.status !== "done") return reportUnfinished(result, json);
    printJson(result.output);
    return EXIT.done;
  } finally {
    await served.close();
    gate.close();
  }
}
