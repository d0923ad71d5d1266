import { estimateTokenCount } from "tokenx";

/** What providers count for one image, give or take. */
const IMAGE_TOKENS = 1500;

/** An estimate for messages or definitions. */
export function tokensOf(value: unknown): number {
  let images = 0;
  const text = JSON.stringify(value, (key, part) => {
    images += Number(part?.type === "file");
    return part?.type === "file" || key === "providerOptions" ? undefined : part;
  });
  return estimateTokenCount(text) + images * IMAGE_TOKENS;
}
