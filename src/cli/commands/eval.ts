import path from "node:path";
import { NovaError, UsageError } from "../../core/errors.ts";
import { readStored, writeStored, writeWhole } from "../../core/stored.ts";
import { configuredServers } from "../../host/connections/connections.ts";
import { compare, junit, markdown } from "../../inspect/eval/report.ts";
import { EVALUATION, evaluate } from "../../inspect/eval/run.ts";
import { readSuite } from "../../inspect/eval/suite.ts";
import { endpointOf, HOW_TO_NAME_A_MODEL, modelFor } from "../../models/providers.ts";
import { EXIT, interruption } from "../exit.ts";
import { type HostFlags, serversFor } from "../hosting.ts";
import { namedApart, novaTarget, withServers } from "../inspected.ts";
import { note, print, printJson } from "../output.ts";
import { openProgress } from "../progress.ts";
import { researchSetup } from "../research-setup.ts";

interface EvalFlags extends HostFlags {
  repeats?: number;
  concurrency: number;
  terse?: boolean;
  compare?: string;
  out?: string;
}

export async function run(file: string, flags: EvalFlags): Promise<number> {
  const read = readSuite(file);
  const suite = { ...read, repeats: flags.repeats ?? read.repeats };
  const folder = path.dirname(path.resolve(file));
  const namesServers = Boolean(suite.target ?? suite.mcpServers);
  const setup = await researchSetup({ ...flags, model: flags.model ?? suite.model }, process.cwd(), !namesServers);
  const model = modelFor(setup.settings);
  if (!model) throw new UsageError(`An evaluation needs a model. ${HOW_TO_NAME_A_MODEL}`);
  const settings = { ...setup.settings, model: endpointOf(setup.settings, model).id };
  const earlier = flags.compare ? readStored(flags.compare, EVALUATION) : undefined;
  if (flags.compare && !earlier)
    throw new UsageError(`${flags.compare}: no such result. --out writes one, as result.json.`);

  const target = suite.target && novaTarget(suite.target, setup, flags, folder);
  if (suite.target && !target)
    throw new UsageError(
      `${file}: the target ${suite.target} is not research, a folder or FILE:EXPORT. Other servers go under mcpServers.`,
    );
  const servers = namesServers
    ? namedApart([...(target ? [target] : []), ...configuredServers(suite.mcpServers ?? {}, settings, folder)])
    : serversFor(setup, flags, process.cwd());

  const result = await withServers(servers, setup, flags, (connections) => {
    const down = connections.servers.find(({ state }) => state === "failed");
    if (down) throw new NovaError(`${down.name}: ${down.error}`);
    const options = {
      settings,
      concurrency: flags.concurrency,
      terse: flags.terse,
      signal: interruption(),
      emit: openProgress().show,
      warn: note,
    };
    return evaluate(suite, connections.tools(), options);
  });

  if (flags.out) {
    writeStored(path.join(flags.out, "result.json"), EVALUATION, result);
    writeWhole(path.join(flags.out, "report.md"), `${markdown(result, earlier)}\n`);
    writeWhole(path.join(flags.out, "junit.xml"), junit(result, path.basename(file)));
    note(`Wrote result.json, report.md and junit.xml in ${flags.out}`);
  }
  const comparison = earlier && compare(result, earlier);
  if (flags.json) printJson({ version: EVALUATION.version, ...result, comparison });
  else print(markdown(result, earlier));
  return (comparison ? comparison.worse.length > 0 : result.passes < result.runs) ? EXIT.failed : EXIT.done;
}
