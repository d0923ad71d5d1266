import * as fc from "fast-check";
import { Tokenizer } from "htmlparser2";
import { expect, test } from "vitest";
import { lookupOf, SkippingTokenizer } from "./tokens.ts";

function tokensOf(Kind, html) {
  const tokens = [];
  const callbacks = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...places) =>
          void tokens.push([name, ...places]),
    },
  );
  const tokenizer = new Kind({ decodeEntities: false }, callbacks);
  tokenizer.write(html);
  tokenizer.end();
  return tokens;
}

test("skipping ahead gives htmlparser2's own tokens", async () => {
  expect(Tokenizer.prototype).toHaveProperty("fastForwardTo");
  const pieces = `<p > </p> <script> </script> <style> <title> <!-- --> <![CDATA[ ]]> <?x <!x <a\tb=" <a\tb=' " ' < / é`;
  const html = fc.array(fc.constantFrom(...pieces.split(" ")), { size: "medium" }).map((parts) => parts.join(""));
  const property = fc.property(html, (page) => {
    expect(tokensOf(SkippingTokenizer, page)).toEqual(tokensOf(Tokenizer, page));
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

test("a name is found in any case, and only whole", () => {
  const lookup = lookupOf(["h1", "hr", "data-src"]);
  const long = `h1${"x".repeat(32)}`;
  const found = ["H1", "hr", "Data-SRC", "h", "h2", long].map((name) => lookup(`<${name}>`, 1, name.length + 1));
  expect(found).toEqual(["h1", "hr", "data-src", undefined, undefined, undefined]);
});
