import path from "node:path";
import * as z from "zod";
import type { StateError } from "../../core/errors.ts";
import { readStoredIfSound } from "../../core/stored.ts";
import { sha256 } from "../../core/text.ts";
import { syncIndex } from "../../knowledge/indexing.ts";
import { PassageIndex } from "../../knowledge/passage-index.ts";
import type { Reading } from "../../knowledge/reading.ts";
import { Relevance } from "../../knowledge/relevance.ts";
import { Meter } from "../../models/meter.ts";
import type { Model } from "../../models/model.ts";
import { type ModelStep, modelFor } from "../../models/providers.ts";
import type { Sources } from "../../sources/open.ts";
import { type Brief, parseBrief } from "../brief/brief.ts";
import type { Section } from "../brief/outline.ts";
import { type Fallback, FINDINGS, FINDINGS_FILE } from "../findings.ts";
import { STATE_FOLDER } from "../names.ts";
import type { Setup } from "../setup.ts";
import { Searches } from "./searches.ts";
import type { ReadSource } from "./source.ts";
import { SourceStore } from "./store.ts";

/** A research folder while this process holds its lock. */
export class Folder {
  readonly path: string;
  readonly setup: Setup;
  readonly store: SourceStore;
  readonly searches: Searches;
  readonly index: PassageIndex;
  readonly meter: Meter;
  /** The model's questions for each section of a brief. */
  readonly plans = new WeakMap<Brief, Map<Section, string[]>>();
  readonly #readings = new Map<string, Reading>();
  readonly #models = new Map<string, Model>();
  /** Where a model failed, and its step went by rules. */
  fallbacks: Fallback[] = [];
  /** Why a step could not keep its work. The workflow stops there. */
  fault?: StateError;
  brief: Brief;
  #briefText: string;
  #network?: Promise<Sources>;

  constructor(folder: string, setup: Setup, briefText: string) {
    this.path = folder;
    this.setup = setup;
    // A newer Nova's folder is refused before anything in it is changed.
    readStoredIfSound(this.stateFile(FINDINGS_FILE), { ...FINDINGS, schema: z.unknown() });
    this.brief = parseBrief(briefText, folder);
    this.#briefText = briefText;
    this.meter = new Meter(setup.settings.budgetUsd);
    this.store = new SourceStore(folder);
    this.searches = new Searches(folder);
    this.index = new PassageIndex(this.stateFile("index.db"));
  }

  stateFile(name: string): string {
    return path.join(this.path, STATE_FOLDER, name);
  }

  /** Changes when the brief asks for something else, and not when it only names other sources. */
  get outline(): string {
    return sha256(JSON.stringify(this.brief.sections)).slice(0, 16);
  }

  useBrief(text: string): void {
    if (text !== this.#briefText) this.brief = parseBrief(text, this.path);
    this.#briefText = text;
  }

  /** Retrieval over exactly these sources. It holds only during `work`: tools that run side by side share the index. */
  over<T>(sources: ReadSource[], work: (relevance: Relevance) => T): T {
    syncIndex(
      this.index,
      sources.map(({ id, document: { hash, title, markdown } }) => ({
        id,
        version: `${hash} ${title}`,
        title,
        markdown,
      })),
    );
    return this.index.read(() => work(new Relevance(this.index, this.#readings)));
  }

  network(): Promise<Sources> {
    this.#network ??= import("../../sources/open.ts").then(({ openSources }) => openSources(this.setup.settings));
    return this.#network;
  }

  /** Steps with the same model share it, and so its limit on calls at once. */
  async model(step: ModelStep): Promise<Model> {
    const { Model } = await import("../../models/model.ts");
    const id = modelFor(this.setup.settings, step) ?? "";
    return this.#models.getOrInsertComputed(id, () => new Model(this.setup.settings, id, this.meter));
  }

  async close(): Promise<void> {
    this.index.close();
    await (await this.#network)?.close();
  }
}
