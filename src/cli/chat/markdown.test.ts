import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MarkdownStream } from "./markdown.ts";

function rendered(...deltas) {
  let out = "";
  const stream = new MarkdownStream((text) => (out += text), 24);
  for (const delta of deltas) stream.push(delta);
  stream.end();
  return out;
}

const TEXT =
  "## Green tea\n\n- Brew it **gently** at `80` degrees for two minutes  \n\n```py\nx = a**b  # is never wrapped or restyled\n```\n| a | b |\nThe end";

test("marks are taken off, lines wrap under their bullet, and code stays exactly as it is", () => {
  expect(rendered(TEXT)).toBe(
    "Green tea\n\n• Brew it gently at 80\n  degrees for two\n  minutes\n\n```py\nx = a**b  # is never wrapped or restyled\n```\n| a | b |\nThe end\n",
  );
});

test.each(["x = 2**8", "src/**/*.ts", "f(*args, **kwargs)", "2*3*4", "__init__.py", "a ` b", "C:\\*\\[1] &lt;"])(
  "%s is no markup, and loses nothing",
  (text) => expect(rendered(text)).toBe(`${text}\n`),
);

test("italics and links are shown, and a table's columns line up", () => {
  expect(rendered("*So hot*: [my tea](x:é)\n| a | **b** |\n|---|---|\n| long | 1 |")).toBe(
    "So hot: my tea (x:é)\n| a    | b |\n| ---- | - |\n| long | 1 |\n",
  );
});

test("where the stream is cut makes no difference", async () => {
  const property = fc.property(fc.array(fc.nat(TEXT.length)), (places) => {
    const cuts = [0, ...places.sort((a, b) => a - b)];
    expect(rendered(...cuts.map((at, index) => TEXT.slice(at, cuts[index + 1])))).toBe(rendered(TEXT));
  });
  await fc.assert(property, { seed: 1 });
});
