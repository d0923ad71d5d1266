import { estimateTokenCount } from "tokenx";

/** What providers count for one image, give or take. */
const IMAGE_TOKENS = 1500;
const MOST_KEPT_CHARACTERS = 4_000_000;

/** Each request of a conversation holds nearly all that the one before it did. */
const counted = new Map<string, number>();
let keptCharacters = 0;

function tokensIn(text: string): number {
  const known = counted.get(text);
  if (known !== undefined) return known;
  const tokens = estimateTokenCount(text);
  keptCharacters += text.length;
  if (keptCharacters <= MOST_KEPT_CHARACTERS) counted.set(text, tokens);
  else {
    counted.clear();
    keptCharacters = 0;
  }
  return tokens;
}

/** An estimate for messages or definitions. */
export function tokensOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((total, item) => total + tokensOf(item), 0);
  let images = 0;
  const text = JSON.stringify(value, (key, part) => {
    images += Number(part?.type === "file");
    return part?.type === "file" || key === "providerOptions" ? undefined : part;
  });
  return tokensIn(text ?? "") + images * IMAGE_TOKENS;
}
