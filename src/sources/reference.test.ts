import * as fc from "fast-check";
import { expect, test } from "vitest";
import { classify, normalise } from "./reference.ts";

test.each([
  ["https://youtu.be/abcdefghijk", "youtube"],
  ["https://www.youtube.com/shorts/abcdefghijk", "youtube"],
  ["https://m.youtube.com/watch?v=abcdefghijk", "youtube"],
  ["https://GitHub.com/a/b", "github"],
  ["https://gist.github.com/a/1f", "github"],
  ["https://x.test/?from=github.com", "web"],
  ["https://github.com.x.test/a/b", "web"],
  ["https://docs.github.com/en", "web"],
  ["https://notyoutube.com/watch?v=abcdefghijk", "web"],
  ["no address", "web"],
])("%s is classed by its host", (url, kind) => {
  expect(classify(url)).toBe(kind);
});

test.each([
  ["https://x.test/A_(b)?q=a+b&c", ["https://X.test:443/A_%28b%29?utm_source=x&q=a+b&c&fbclid=1#part"]],
  ["https://x.test/%C3%A9", ["https://x.test/é?", "https://x.test/%c3%a9"]],
  ["https://github.com/a/b", ["http://www.github.com/A/B.git", "https://github.com/a/b/?tab=readme-ov-file#use"]],
  [
    "https://www.youtube.com/watch?v=abcdefghijk",
    [
      "https://youtu.be/abcdefghijk?si=1&t=5",
      "https://m.youtube.com/watch?list=PL1&v=abcdefghijk",
      "https://youtube.com/shorts/abcdefghijk/",
      "https://www.youtube-nocookie.com/embed/abcdefghijk",
    ],
  ],
  [
    "https://arxiv.org/abs/2401.17464",
    [
      "http://export.arxiv.org/pdf/2401.17464v3.pdf",
      "https://arxiv.org/html/2401.17464v1/#S2",
      "https://ar5iv.labs.arxiv.org/html/2401.17464",
      "https://doi.org/10.48550/arXiv.2401.17464",
      "arXiv:2401.17464v2",
    ],
  ],
  ["https://arxiv.org/abs/math/0309136", ["https://arxiv.org/pdf/math.GT/0309136v1"]],
])("every form of %s is one source", (identity, forms) => {
  expect(forms.map(normalise)).toEqual(forms.map(() => identity));
});

test("different sources stay different", () => {
  const urls = [
    ...["", "/tree/main/docs", "/tree/main/Docs", "/blob/main/a.py", "/issues/1"].map(
      (to) => `https://github.com/a/b${to}`,
    ),
    ...["?page=1", "?page=2", "?ref=main", "a%2Fb", "a/b"].map((to) => `https://x.test/${to}`),
  ];
  expect(new Set(urls.map(normalise)).size).toBe(urls.length);
});

test("an identity is its own identity", async () => {
  const urls = fc.webUrl({ withQueryParameters: true, withFragments: true });
  const isSettled = (url) => normalise(normalise(url)) === normalise(url);
  await fc.assert(fc.property(fc.oneof(urls, fc.string()), isSettled), { seed: 1, numRuns: 300 });
});
