import { constants, copyFileSync, existsSync, statSync } from "node:fs";
import path from "node:path";
import { type Entry, HOSTS, type HostName, withEntry } from "../../config/install.ts";
import type { Settings } from "../../config/settings.ts";
import { UsageError } from "../../core/errors.ts";
import { readIfThere, writeWhole } from "../../core/stored.ts";
import { slug } from "../../core/text.ts";
import { modelFor, PROVIDERS } from "../../models/providers.ts";
import { providerOf } from "../../research/setup.ts";
import { SERVICES } from "../../sources/services.ts";
import { argumentsFor, commandFile } from "../child-command.ts";
import { EXIT } from "../exit.ts";
import { splitExport } from "../load-export.ts";
import { note, print } from "../output.ts";
import { researchSetup, type SetupFlags } from "../research-setup.ts";

interface InstallFlags extends SetupFlags {
  name?: string;
  project?: boolean;
  file?: string;
  compact?: boolean;
  exposeTools?: boolean;
  print?: boolean;
}

/** A desktop host passes on none of the shell's variables. These hold no key, so the entry can carry them. */
const CARRIED = ["NOVA_HOME", "NOVA_BASE_URL", "NOVA_SEARXNG_URL", "NOVA_EMBEDDING_MODEL", "OLLAMA_HOST"];

/** A host starts the server in any folder, so the target is given by its whole path. */
function resolved(target: string): { target: string; name: string } {
  if (target === "research") return { target, name: "nova" };
  if (statSync(target, { throwIfNoEntry: false })?.isDirectory())
    return { target: path.resolve(target), name: path.basename(path.resolve(target)) };
  const { module: file, name: exported } = splitExport(target);
  if (!existsSync(file))
    throw new UsageError(`${file}: no such folder or file. For a package, name a file that exports its agent.`);
  return { target: [path.resolve(file), exported].filter(Boolean).join(":"), name: exported ?? path.parse(file).name };
}

function keysNeeded(settings: Settings): string[] {
  const model = Object.entries(PROVIDERS).find(
    ([name, { offer }]) => offer && name === modelFor(settings)?.split(":")[0],
  );
  const search = providerOf(settings);
  return [model?.[1].keys[0], search && SERVICES[search].keys?.[0]].filter((key) => key !== undefined);
}

function backUp(file: string): string {
  for (let copy = 1; ; copy++) {
    const backup = `${file}.backup${copy > 1 ? `-${copy}` : ""}`;
    if (existsSync(backup)) continue;
    copyFileSync(file, backup, constants.COPYFILE_EXCL);
    return backup;
  }
}

export async function run(hostName: HostName, given: string, flags: InstallFlags): Promise<number> {
  const host = HOSTS[hostName];
  const { settings, root: here } = await researchSetup(flags);
  // Left to itself, the compact server keeps its runs in the data folder.
  const root = flags.compact && !flags.root ? undefined : here;
  const { target, name: usualName } = resolved(given);
  const name = flags.name ?? (slug(usualName).replace(/[^\w-]/g, "") || "nova");
  if (!/^[\w-]+$/.test(name)) throw new UsageError(`--name ${name}: hosts take only letters, digits, - and _.`);
  if (flags.project && !host.project) throw new UsageError(`${hostName} has no config file for a project.`);

  const chosen = {
    model: settings.model,
    search: settings.search === "none" ? (false as const) : providerOf(settings),
  };
  const options = argumentsFor({ ...flags, ...chosen, root, config: flags.config && path.resolve(flags.config) });
  const switches = [flags.compact ? "--compact" : [], flags.exposeTools ? "--expose-tools" : []].flat();
  const carried = CARRIED.flatMap((variable) => {
    const value = variable === "NOVA_HOME" ? settings.env[variable] && settings.places.config : settings.env[variable];
    return value && !value.includes("@") ? [[variable, value]] : [];
  });
  const entry: Entry = {
    command: process.execPath,
    args: [commandFile(), "serve", target, ...options, ...switches],
    ...(carried.length > 0 && { env: Object.fromEntries(carried) }),
  };

  const file = path.resolve(
    flags.file ?? (flags.project ? host.project?.(name) : undefined) ?? host.own(settings.env, name),
  );
  const before = flags.print ? undefined : readIfThere(file);
  const after = await withEntry(file, before ?? "", host, name, entry);
  if (flags.print) {
    print(after.trimEnd());
    note(`This goes in ${file}`);
  } else if (after === before) {
    print(`${file} has ${name} already.`);
  } else {
    const backup = before === undefined ? "" : ` The file as it was is ${backUp(file)}.`;
    writeWhole(file, after, { durable: true });
    print(`Added ${name} to ${file}.${backup} Restart ${hostName} to use it.`);
  }
  const keys = keysNeeded(settings);
  note(
    `A desktop host does not see your shell's variables. Put ${keys.join(" and ") || "any keys"} in ${path.join(settings.places.config, ".env")}, as NAME=value lines.`,
  );
  return EXIT.done;
}
