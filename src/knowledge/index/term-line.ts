// Writes the terms of a text as the bytes that FTS5 is given. Indexing spends most of its time here, so what `terms.ts`
// says of a word is kept in flat arrays, and a word that was seen before costs no string and no object.
import { analysed, withoutSyntax } from "../terms.ts";

const SLOTS = 1 << 19;
const POOL_BYTES = 1 << 24;
const LONGEST_KEPT = 60;
/** An entry: the word's length, its terms' length and its count of words, a byte each; the word; its terms. */
const HEADER = 3;

/** The bytes that no token holds: ASCII but for letters, digits and what joins or ends an identifier. */
const SEPARATES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte < 128 && /[^\w./:+#-]/.test(String.fromCharCode(byte))),
);

export class TermLines {
  /** Pairs of a hash and a place in the pool, which is 0 for an empty slot. */
  readonly #slots = new Int32Array(2 * SLOTS);
  readonly #pool = Buffer.alloc(POOL_BYTES);
  #pooled = 1;
  #entries = 0;
  #text = Buffer.alloc(0);
  #line = Buffer.alloc(0);
  #written = 0;

  /** The terms of `markdown` after `front`, each after a space, and the number of words that they stand for. */
  of(front: string, markdown: string): { line: Uint8Array; words: number } {
    const source = withoutSyntax(markdown);
    if (this.#text.length <= 3 * source.length) this.#text = Buffer.alloc(6 * source.length + 1);
    const text = this.#text;
    const end = text.write(source);
    text[end] = 0;
    this.#written = 0;
    this.#append(front);
    let words = 0;
    for (let at = 0; at < end; at++) {
      const from = at;
      let hash = 0;
      for (let byte = text[at] as number; !SEPARATES[byte]; byte = text[++at] as number)
        hash = Math.imul(hash ^ byte, 0x9e3779b1);
      if (at > from) words += this.#word(from, at - from, hash);
    }
    return { line: Buffer.from(this.#line.subarray(0, this.#written)), words };
  }

  #word(from: number, length: number, hash: number): number {
    const slots = this.#slots;
    const pool = this.#pool;
    const text = this.#text;
    for (let slot = hash >>> 13; ; slot = (slot + 1) % SLOTS) {
      const entry = slots[2 * slot + 1] as number;
      if (entry === 0) return this.#learn(from, length, hash, slot);
      if (slots[2 * slot] !== hash || pool[entry] !== length) continue;
      let at = 0;
      while (at < length && pool[entry + HEADER + at] === text[from + at]) at++;
      if (at < length) continue;
      const size = pool[entry + 1] as number;
      const line = this.#room(size);
      for (at = 0; at < size; at++) line[this.#written + at] = pool[entry + HEADER + length + at] as number;
      this.#written += size;
      return pool[entry + 2] as number;
    }
  }

  #learn(from: number, length: number, hash: number, slot: number): number {
    const { indexed, terms } = analysed(this.#text.toString("utf8", from, from + length));
    const start = this.#written;
    if (indexed.length > 0) this.#append(` ${indexed.join(" ")}`);
    const size = this.#written - start;
    if (length > LONGEST_KEPT || size > 255) return terms.length;

    const pool = this.#pool;
    this.#slots[2 * slot] = hash;
    this.#slots[2 * slot + 1] = this.#pooled;
    pool[this.#pooled++] = length;
    pool[this.#pooled++] = size;
    pool[this.#pooled++] = terms.length;
    for (let at = 0; at < length; at++) pool[this.#pooled++] = this.#text[from + at] as number;
    for (let at = 0; at < size; at++) pool[this.#pooled++] = this.#line[start + at] as number;
    if (++this.#entries > 0.75 * SLOTS || this.#pooled > POOL_BYTES - 512) {
      this.#slots.fill(0);
      this.#pooled = 1;
      this.#entries = 0;
    }
    return terms.length;
  }

  #append(terms: string): void {
    this.#written += this.#room(3 * terms.length).write(terms, this.#written);
  }

  #room(bytes: number): Buffer {
    if (this.#written + bytes > this.#line.length)
      this.#line = Buffer.concat([this.#line], 2 * (this.#written + bytes));
    return this.#line;
  }
}
