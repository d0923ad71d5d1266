import path from "node:path";
import type { Agent } from "../../agent/agent.ts";
import type { Settings } from "../../config/settings.ts";
import { UsageError } from "../../core/errors.ts";
import type { Answer, Tool } from "../../core/tool.ts";
import { Gate, type Result } from "../../host/gate.ts";
import type { Reply } from "../../models/converse.ts";
import { checkModels, endpointOf, modelFor } from "../../models/providers.ts";
import type { StoredRun } from "../../runs/log.ts";
import { markOf } from "../../runs/pause.ts";
import { divertStdout } from "../../serve/stdout.ts";
import { exitSoon } from "../exit.ts";
import type { HostOrigin } from "../hosting.ts";
import { recover, recoverServed, returnTo } from "../recover.ts";
import type { ResearchOrigin } from "../research-setup.ts";
import { drive, reportResult } from "../run.ts";
import { environment, settingsFrom } from "../settings.ts";
import { findRun, withRunLog } from "../stored-run.ts";
import { isQuiet, reportResearch } from "./research.ts";

interface ResumeFlags {
  approve?: boolean;
  always?: boolean;
  deny?: boolean;
  input?: string;
  at?: string;
  agent?: string;
  json?: boolean;
}

type Resume = (stored: StoredRun, answer: Answer | undefined, flags: ResumeFlags) => Promise<number>;

/** A host may have given its server a model and keys that this shell lacks. Found out later, that would end the run. */
async function checkCanGoOn({ id, tool: name }: StoredRun, tools: Tool[], settings: Settings): Promise<void> {
  const { kind, definition } = (tools.find((tool) => tool.name === name) ?? {}) as Partial<Agent>;
  const own = definition?.model;
  if (typeof own === "string") endpointOf(settings, own);
  if (own || !(await hasUsedModel(id, settings))) return;
  checkModels(settings);
  if (kind === "agent" && !modelFor(settings))
    throw new UsageError(`Run ${id} needs a model to go on, and is still paused. Name one with NOVA_MODEL.`);
}

async function hasUsedModel(id: string, settings: Settings): Promise<boolean> {
  const isReply = (value: unknown): boolean => Boolean((value as Partial<Reply> | null)?.spending);
  const entries = await withRunLog(settings, (log) => log.entries(id));
  return entries.some((entry) => entry.type === "step" && isReply(entry.value));
}

async function resumeWith(tools: Tool[], settings: Settings, stored: StoredRun, answer?: Answer): Promise<Result> {
  if (!stored.isForWorkers) await checkCanGoOn(stored, tools, settings);
  const gate = new Gate(tools, settings, stored.origin);
  try {
    return await drive((caller) => gate.resume(stored, answer, caller), isQuiet);
  } finally {
    gate.close();
  }
}

/** With the agent, chain or server that `--agent` names, or else the one that the run recorded. */
const resumeDefined: Resume = async (stored, answer, { agent, json }) => {
  const output = divertStdout();
  const { tools, settings } = await recover(stored, agent);
  const result = await resumeWith(tools, settings, stored, answer);
  output.restore();
  return reportResult(result, json);
};

/** How to set a run's tools up again, by the module that its origin names. */
const RESUMERS: Record<string, Resume> = {
  async research(stored, answer, { json }) {
    const { options } = stored.origin as ResearchOrigin;
    const { flags } = options;
    returnTo(options.cwd);
    const output = divertStdout();
    const { tools, settings, close } = await recoverServed(options);
    const result = await resumeWith(tools, settings, stored, answer).finally(close);
    output.restore();
    const isWorkflow = stored.tool === "research" && !("compact" in flags);
    return isWorkflow ? reportResearch(result, { ...flags, json }) : reportResult(result, json);
  },
  async chat(stored, answer, { agent, json }) {
    const { answerOnce } = await import("./chat.ts");
    const origin = stored.origin as HostOrigin;
    if (agent) origin.options.flags.agent = path.resolve(agent);
    return answerOnce(origin, json, ({ gate }, caller) => gate.resume(stored, answer, caller));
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
  { approve, always, deny, input, at }: ResumeFlags,
): Answer | undefined {
  if (status === "interrupted" || status === "cancelled") {
    // Neither a no nor an answer to a pause that is gone means "go on".
    if (deny || at)
      throw new UsageError(`Run ${id} is ${status}, and waits for no answer. To go on: nova resume ${id}`);
    return undefined;
  }
  if (outcome?.status !== "paused") throw new UsageError(`Run ${id} is not paused: it is ${status}.`);
  if (at && at !== markOf(id, outcome.pause))
    throw new UsageError(`That pause has been answered, and run ${id} now waits at another. See it: nova runs ${id}`);
  const { kind } = outcome.pause;
  const isYesOrNo = Boolean(approve || always || deny);
  if (kind === "ask" && !deny && input === undefined)
    throw new UsageError(`Run ${id} waits for --input TEXT, or --deny.`);
  if (kind !== "ask" && !isYesOrNo && (kind !== "review" || input === undefined))
    throw new UsageError(`Run ${id} waits for --approve or --deny.`);
  return { approved: !deny, always, text: input };
}

export async function run(id: string, flags: ResumeFlags): Promise<number> {
  const here = await environment();
  const stored = await withRunLog(here, (log) => findRun(log, id));
  const answer = answerFrom(stored, flags);
  // The run's own folder may have no .env to say where the run is stored.
  if (here.env.NOVA_DATABASE_URL) process.env.NOVA_DATABASE_URL = here.env.NOVA_DATABASE_URL;
  if (stored.isForWorkers)
    return exitSoon(reportResult(await resumeWith([], await settingsFrom({}), stored, answer), flags.json));
  const { module } = stored.origin;
  const resume = (flags.agent && module !== "chat" ? undefined : RESUMERS[module]) ?? resumeDefined;
  return exitSoon(await resume(stored, answer, flags));
}
