// What the Research view is told of the served folder, and of one research folder in it.
import { statSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { sha256 } from "../../core/text.ts";
import { parseBrief } from "../../research/brief/brief.ts";
import { FINDINGS_FILE } from "../../research/findings.ts";
import { DROPPED_FILE, type Dropped, droppedIn } from "../../research/folder/dropped.ts";
import { BRIEF_FILE, MINIMAL_BRIEF, STATE_FOLDER } from "../../research/names.ts";
import { providerOf, type Setup } from "../../research/setup.ts";
import { STAGES } from "../../research/stages.ts";
import { researchTools } from "../../research/tools.ts";
import { PROVIDERS, type Provider } from "../../sources/search/providers.ts";
import { keyOf } from "../../sources/services.ts";
import { type BriefText, briefIn, researchFolders } from "./briefs.ts";
import { type Dossier, dossierOf } from "./dossier.ts";

const NEED_NO_KEY: Provider[] = ["tavily", "arxiv", "wikipedia"];

export interface Shelf {
  root: string;
  folders: string[];
  template: string;
  /** The search providers that need no further setup, and the one that the user has chosen. */
  providers: Provider[];
  provider?: Provider;
  model?: string;
  stages: { title: string; tools: string[]; isRounds: boolean }[];
}

export interface Desk {
  /** Tells the folder from one of the same name that this port served before, for the edits that a tab keeps. */
  id: string;
  /** Changes when any of the rest does. */
  stamp: string;
  title: string;
  brief: BriefText;
  dossier?: Dossier;
  dropped: Dropped[];
  isRunning: boolean;
}

export function shelfOf(root: string, setup: Setup): Shelf {
  const { settings } = setup;
  const provider = providerOf(settings);
  const isReady = (name: Provider): boolean =>
    name === provider || NEED_NO_KEY.includes(name) || Boolean(keyOf(settings, name) ?? settings.services[name]?.url);
  const tools = researchTools(setup);
  return {
    root: path.basename(root),
    folders: researchFolders(root),
    template: MINIMAL_BRIEF,
    providers: settings.search === "none" ? [] : PROVIDERS.filter(isReady),
    provider,
    model: settings.model === "none" ? undefined : settings.model,
    stages: STAGES.map(({ title, kind, tools: own }) => ({
      title,
      tools: own.map((name) => tools[name].name),
      isRounds: kind === "rounds",
    })),
  };
}

/** Gives `null` if its stamp is still `since`. */
export async function deskOf(folder: string, isRunning: boolean, since?: string): Promise<Desk | null> {
  const brief = await briefIn(folder);
  if (!brief) throw new UsageError(`${path.basename(folder)} has no ${BRIEF_FILE}.`);
  const timeOf = (name: string): number | undefined =>
    statSync(path.join(folder, STATE_FOLDER, name), { throwIfNoEntry: false })?.mtimeMs;
  const stamp = [...[FINDINGS_FILE, DROPPED_FILE].map(timeOf), brief.hash, isRunning].join("-");
  if (stamp === since) return null;
  const dossier = dossierOf(folder, brief.text);
  const title = dossier?.title ?? (parseBrief(brief.text, folder).title || path.basename(folder));
  return { id: sha256(folder), stamp, title, brief, dossier, dropped: droppedIn(folder), isRunning };
}
