// Numbers the terms of texts. Indexing spends most of its time here, so what `terms.ts` says of a word is kept in flat
// arrays, and a word that was seen before costs no string and no object.
import { analysed, withoutSyntax } from "../terms.ts";

const SLOTS = 1 << 19;
const POOL = 1 << 22;
const LONGEST_KEPT = 60;
/** An entry: the word's length, its count of terms and its count of words; its terms; its bytes. */
const HEADER = 3;

const SEPARATES = 0;
const JOINS = 1;
/** What each byte does in a token. One that only joins two words is left off both ends. */
const ROLES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return byte >= 128 || /[a-z0-9+#]/i.test(character) ? 2 : /[_./:-]/.test(character) ? JOINS : SEPARATES;
});

export class TermIds {
  /** By id. */
  readonly terms: string[] = [];
  readonly #ids = new Map<string, number>();
  /** Pairs of a hash and a place in the pool, which is 0 for an empty slot. */
  readonly #slots = new Int32Array(2 * SLOTS);
  readonly #pool = new Int32Array(POOL);
  readonly #bytes = new Uint8Array(this.#pool.buffer);
  #pooled = 1;
  #entries = 0;
  #text = Buffer.alloc(0);
  #visit: (id: number) => void = () => {};

  /** Gives `visit` the id of each term of `markdown`, in order, and returns the number of words that they stand for. */
  walk(markdown: string, visit: (id: number) => void): number {
    const source = withoutSyntax(markdown);
    if (this.#text.length <= 3 * source.length) this.#text = Buffer.alloc(6 * source.length + 1);
    const text = this.#text;
    const end = text.write(source);
    text[end] = 0;
    this.#visit = visit;
    let words = 0;
    for (let at = 0; at < end; at++) {
      if ((ROLES[text[at] as number] as number) <= JOINS) continue;
      const from = at;
      let to = at;
      let running = 0;
      let hash = 0;
      for (let byte = text[at] as number; ROLES[byte] !== SEPARATES; byte = text[++at] as number) {
        running = Math.imul(running ^ byte, 0x9e3779b1);
        if (ROLES[byte] === JOINS) continue;
        hash = running;
        to = at + 1;
      }
      words += this.#word(from, to - from, hash);
    }
    return words;
  }

  #word(from: number, length: number, hash: number): number {
    const slots = this.#slots;
    const pool = this.#pool;
    const bytes = this.#bytes;
    const text = this.#text;
    for (let slot = hash >>> 13; ; slot = (slot + 1) % SLOTS) {
      const entry = slots[2 * slot + 1] as number;
      if (entry === 0) return this.#learn(from, length, hash, slot);
      if (slots[2 * slot] !== hash || pool[entry] !== length) continue;
      const after = entry + HEADER + (pool[entry + 1] as number);
      let at = 0;
      while (at < length && bytes[4 * after + at] === text[from + at]) at++;
      if (at < length) continue;
      for (at = entry + HEADER; at < after; at++) this.#visit(pool[at] as number);
      return pool[entry + 2] as number;
    }
  }

  #learn(from: number, length: number, hash: number, slot: number): number {
    const { indexed, terms } = analysed(this.#text.toString("utf8", from, from + length));
    const ids = indexed.map((term) => this.#idOf(term));
    for (const id of ids) this.#visit(id);
    if (length > LONGEST_KEPT || ids.length > 255) return terms.length;

    const pool = this.#pool;
    this.#slots[2 * slot] = hash;
    this.#slots[2 * slot + 1] = this.#pooled;
    pool[this.#pooled++] = length;
    pool[this.#pooled++] = ids.length;
    pool[this.#pooled++] = terms.length;
    for (const id of ids) pool[this.#pooled++] = id;
    for (let at = 0; at < length; at++) this.#bytes[4 * this.#pooled + at] = this.#text[from + at] as number;
    this.#pooled += Math.ceil(length / 4);
    if (++this.#entries > 0.75 * SLOTS || this.#pooled > POOL - 512) {
      this.#slots.fill(0);
      this.#pooled = 1;
      this.#entries = 0;
    }
    return terms.length;
  }

  #idOf(term: string): number {
    let id = this.#ids.get(term);
    if (id === undefined) {
      id = this.terms.push(term) - 1;
      this.#ids.set(term, id);
    }
    return id;
  }
}
