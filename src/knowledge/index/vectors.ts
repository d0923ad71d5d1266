// The passages' embeddings. Only their signs stay in memory: a scan of those finds candidates, and the full vectors
// rank them. A vector is stored under the hash of its text, so a moved or partly edited file is not paid for again.
import { sha256 } from "../../core/text.ts";
import type { Embedder } from "../../models/embeddings.ts";
import type { PassageIndex } from "../passage-index.ts";
import { withoutSyntax } from "../terms.ts";
import { Best, type Scored } from "./best.ts";

const BATCH = 256;
const RESCORED = 400;
/** Models differ in how alike they find unrelated texts. These set the zero of each one's scale. */
const UNRELATED = [
  "The heron stood in the reeds until the mist had lifted.",
  "Fold the egg whites into the batter, and bake for twenty minutes.",
  "The treaty was signed after the winter siege of the city.",
  "She tuned the second violin before the overture began.",
  "Tighten the bolts of the rear axle with a torque wrench.",
  "The visiting side scored twice in the second half.",
];

/** One query's view of the passages. Closeness is 0 for an unrelated text and 1 for the same one. */
export interface Meaning {
  closeness(row: number): number;
  rank(limit: number, accepts?: (row: number) => boolean): Scored[];
}

const bytesOf = (vector: Float32Array): Uint8Array =>
  new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
const vectorOf = (bytes: Uint8Array): Float32Array => new Float32Array(Uint8Array.from(bytes).buffer);

function dot(one: Float32Array, other: Float32Array): number {
  let total = 0;
  for (let at = 0; at < one.length; at++) total += (one[at] as number) * (other[at] as number);
  return total;
}

/** A bit for each dimension. Some models' vectors all lean one way, which `centre` takes out. */
function signsOf(vector: Float32Array, centre: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(vector.length / 8));
  vector.forEach((value, at) => {
    if (value > (centre[at] as number)) signs[at >> 3] = (signs[at >> 3] as number) | (1 << (at & 7));
  });
  return signs;
}

/** For each byte of signs and each value that it can have, the sum of the query's dimensions that it selects. */
function sumsOf(query: Float32Array, centre: Float32Array): Float32Array {
  const sums = new Float32Array(Math.ceil(query.length / 8) * 256);
  for (let at = 0; at < sums.length; at++) {
    const lowest = at & 255 & -at;
    const dimension = (at >> 8) * 8 + 31 - Math.clz32(lowest);
    if (lowest) sums[at] = (sums[at - lowest] as number) + (query[dimension] ?? 0) - (centre[dimension] ?? 0);
  }
  return sums;
}

export class Vectors {
  readonly #index: PassageIndex;
  readonly #embedder: Embedder;
  #completeAt?: number;
  #signs?: { revision: number; rows: number[]; bytes: Uint8Array };

  constructor(index: PassageIndex, embedder: Embedder) {
    this.#index = index;
    this.#embedder = embedder;
  }

  /** Embeds the passages that have no vector by this model. Each batch is stored as it arrives. */
  async complete(signal?: AbortSignal, progress?: (done: number, total: number) => void): Promise<void> {
    const { file, revision } = this.#index;
    if (this.#completeAt === revision) return;
    const centre = this.#centre() ?? (await this.#begin(signal));
    const rows = this.#rows(
      "FROM passages INDEXED BY passages_by_anchor WHERE rowid NOT IN (SELECT rowid FROM embedded)",
    );
    for (let at = 0; at < rows.length; at += BATCH) {
      progress?.(at, rows.length);
      await this.#embed(rows.slice(at, at + BATCH), centre, signal);
    }
    // Vectors that no passage uses are dropped once there are many, as finding them takes a while.
    if (rows.length > 0 && file.value<number>("SELECT count(*) FROM vectors") > 1.25 * this.#index.count()) {
      file.write(() => file.sql("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM embedded)").run());
    }
    this.#signs = undefined;
    this.#completeAt = revision;
  }

  /** The result is for use within `index.read`. It is absent if another process has since changed the model. */
  async meaningOf(text: string, signal?: AbortSignal): Promise<() => Meaning | undefined> {
    const [query] = await this.#embedder.embed([text], "query", signal);
    // A server may have put another model behind the same name.
    if (query?.length !== this.#centre()?.length) {
      this.#index.file.write(() => this.#index.file.sql("DELETE FROM embedding").run());
      this.#completeAt = undefined;
      await this.complete(signal);
    }
    return () => {
      const centre = this.#centre();
      if (!centre || !query) return undefined;
      const zero = dot(query, centre);
      const stored = this.#index.file.sql<{ vector: Uint8Array }>(
        "SELECT vector FROM embedded JOIN vectors USING (key) WHERE embedded.rowid = ?",
      );
      const closeness = (row: number): number => {
        const bytes = stored.get(row)?.vector;
        return bytes ? (dot(query, vectorOf(bytes)) - zero) / (1 - zero) : 0;
      };
      const rank: Meaning["rank"] = (limit, accepts) => {
        const best = new Best(limit);
        for (const { row } of this.#nearest(sumsOf(query, centre), Math.max(limit, RESCORED), accepts))
          best.offer(row, closeness(row));
        return best.list();
      };
      return { closeness, rank };
    };
  }

  #nearest(sums: Float32Array, limit: number, accepts?: (row: number) => boolean): Scored[] {
    const { file, revision } = this.#index;
    if (this.#signs?.revision !== revision) {
      const bytes = file.value<Uint8Array>("SELECT unhex(group_concat(hex(signs), '')) FROM embedded");
      this.#signs = { revision, rows: this.#rows("FROM embedded"), bytes };
    }
    const { rows, bytes } = this.#signs;
    const width = sums.length / 256;
    const best = new Best(limit);
    let floor = Number.NEGATIVE_INFINITY;
    rows.forEach((row, place) => {
      if (accepts && !accepts(row)) return;
      let score = 0;
      for (let at = 0; at < width; at++) score += sums[at * 256 + (bytes[place * width + at] as number)] as number;
      if (score > floor) floor = best.offer(row, score);
    });
    return best.list();
  }

  #rows(from: string): number[] {
    return JSON.parse(this.#index.file.value(`SELECT json_group_array(rowid) ${from}`));
  }

  #centre(): Float32Array | undefined {
    const found = this.#index.file
      .sql<{ unrelated: Uint8Array }>("SELECT unrelated FROM embedding WHERE model = ?")
      .get(this.#embedder.name);
    return found && vectorOf(found.unrelated);
  }

  /** Drops another model's vectors, but only once this one has been seen to work. */
  async #begin(signal?: AbortSignal): Promise<Float32Array> {
    const { file } = this.#index;
    const vectors = await this.#embedder.embed(UNRELATED, "passage", signal);
    const mean = (_: number, at: number): number =>
      vectors.reduce((sum, vector) => sum + (vector[at] ?? 0), 0) / vectors.length;
    const centre = vectors[0]?.map(mean) ?? new Float32Array();
    file.write(() => {
      if (this.#centre()) return;
      for (const table of ["embedding", "embedded", "vectors"]) file.sql(`DELETE FROM ${table}`).run();
      file.sql("INSERT INTO embedding VALUES (?, ?)").run(this.#embedder.name, bytesOf(centre));
    });
    return centre;
  }

  /** Nothing for a row that another process has emptied. */
  #textOf(row: number): string | undefined {
    if (!this.#index.catalogue.owners[row]) return undefined;
    const { title, headings, text } = this.#index.passage(row);
    const above = [...new Set([title, ...headings])].filter((heading) => !text.slice(0, 400).includes(heading));
    return withoutSyntax([...above, text].join("\n")).trim() || "-";
  }

  async #embed(rows: number[], centre: Float32Array, signal?: AbortSignal): Promise<void> {
    const index = this.#index;
    const { file } = index;
    const keyOf = (text: string): string => sha256(text).slice(0, 32);
    const stored = (text: string): Uint8Array | undefined =>
      file.sql<{ vector: Uint8Array }>("SELECT vector FROM vectors WHERE key = ?").get(keyOf(text))?.vector;
    const texts = index.read(() =>
      [...new Set(rows.flatMap((row) => this.#textOf(row) ?? []))].filter((text) => !stored(text)),
    );
    const vectors = texts.length > 0 ? await this.#embedder.embed(texts, "passage", signal) : [];
    file.write(() => {
      if (!this.#centre()) return;
      vectors.forEach((vector, at) => {
        file.sql("INSERT OR IGNORE INTO vectors VALUES (?, ?)").run(keyOf(texts[at] ?? ""), bytesOf(vector));
      });
      // The rows are read again, as another process may have changed them meanwhile.
      for (const [row, text] of index.read(() => rows.map((one) => [one, this.#textOf(one)] as const))) {
        const bytes = text && stored(text);
        if (bytes)
          file
            .sql("INSERT OR REPLACE INTO embedded VALUES (?, ?, ?)")
            .run(row, keyOf(text), signsOf(vectorOf(bytes), centre));
      }
    });
  }
}
