import path from "node:path";
import { sha256 } from "../../core/text.ts";
import { PassageIndex } from "../../knowledge/passage-index.ts";
import { Relevance } from "../../knowledge/relevance.ts";
import type { Sources } from "../../sources/open.ts";
import { type Brief, parseBrief } from "../brief/brief.ts";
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
  brief: Brief;
  #briefText: string;
  #network?: Promise<Sources>;

  constructor(folder: string, setup: Setup, briefText: string) {
    this.path = folder;
    this.setup = setup;
    this.brief = parseBrief(briefText, folder);
    this.#briefText = briefText;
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

  /** Retrieval over exactly these sources. Use it at once: tools that run side by side share the index. */
  over(sources: ReadSource[]): Relevance {
    this.index.sync(
      sources.map(({ id, document: { hash, title, markdown } }) => ({
        id,
        version: `${hash} ${title}`,
        title,
        markdown,
      })),
    );
    return new Relevance(this.index);
  }

  network(): Promise<Sources> {
    this.#network ??= import("../../sources/open.ts").then(({ openSources }) => openSources(this.setup.settings));
    return this.#network;
  }

  async close(): Promise<void> {
    this.index.close();
    await (await this.#network)?.close();
  }
}
