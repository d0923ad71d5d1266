import { expect, test } from "vitest";
import { page, redirect, startSite } from "../../test/support/site.ts";
import { testSources } from "../../test/support/sources.ts";

const ABSTRACT = `<html><head><meta name="citation_title" content="Kettles &amp; Pots"><meta name="citation_date" content="2024/01/30">
<meta name="citation_author" content="Gao, Ann"><meta name="citation_author" content="Li, Bo"></head></html>`;
const PAPER = page(
  "Rendered title",
  ...Array.from({ length: 50 }, (_, n) => `In trial ${n}, the kettle boiled sooner than the pot did.`),
);
const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 70>> stream
BT /F 12 Tf 72 500 Td (The kettle wins in the printed paper too.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`;
const METADATA = {
  title: "Kettles & Pots",
  author: "Ann Gao, Bo Li",
  date: "2024-01-30",
  canonical: "https://arxiv.org/abs/2401.17464",
};

async function open(forms) {
  const site = await startSite(({ path }) => forms[path.split("/")[1]]);
  return { site, sources: testSources({ services: { arxiv: { url: site.url } } }) };
}

test("any link gives the full paper with its metadata, without the query API", async () => {
  const { site, sources } = await open({ abs: ABSTRACT, html: { body: PAPER, headers: { etag: '"1"' } } });
  const document = await sources.document("https://arxiv.org/pdf/2401.17464v3.pdf");
  expect(document).toMatchObject(METADATA);
  expect(document.markdown).toContain("In trial 49");
  expect(site.requests.map(({ path }) => path).sort()).toEqual(["/abs/2401.17464v3", "/html/2401.17464v3"]);
  expect(await sources.read(document.origin, { validators: document.validators })).toBe("unchanged");
});

test.each([
  ["missing", undefined],
  ["a stub", page("No HTML", "Conversion to HTML had a fatal error and exited abruptly.")],
  ["a redirect to the abstract", redirect("/abs/2401.17464")],
])("where the HTML is %s, the PDF is read", async (_, html) => {
  const { sources } = await open({ abs: ABSTRACT + PAPER, html, pdf: { type: "application/octet-stream", body: PDF } });
  const document = await sources.document("arXiv:2401.17464");
  expect(document).toMatchObject({ ...METADATA, kind: "pdf", locators: [{ page: 1 }] });
  expect(document.markdown).toContain("printed paper");
});

test("a missing paper, or a notice in its place, is a failure", async () => {
  await expect((await open({})).sources.read("arXiv:2401.17464")).rejects.toThrow("no such paper");
  await expect((await open({ pdf: PAPER })).sources.read("arXiv:2401.17464")).rejects.toThrow("notice");
});
