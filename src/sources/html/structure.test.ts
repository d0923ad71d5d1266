import { describe, expect, test } from "vitest";
import { readHtml } from "./read.ts";

const markdownOf = (html) => readHtml(html).markdown;

describe("code", () => {
  const fenced = "```python\nif a < b:\n\n    # *hi*\n```";
  test.each([
    `<pre><code class="language-python"><span class="token keyword">if</span> a &lt; b:\n\n    <span class="comment"># *hi*</span>\n</code></pre>`,
    `<div class="highlight-python"><div class="highlight"><pre><span class="linenos">1</span>if a &lt; b:\n\n    # *hi*</pre></div></div>`,
    `<pre data-language="python"><button>Copy</button><span class="line">if a &lt; b:</span>\n<span class="line"></span>\n<span class="line">    # *hi*</span></pre>`,
    `<pre class="lang-python"><div class="token-line">if a &lt; b:<br></div><div class="token-line"><br></div><div class="token-line">&nbsp;&nbsp;  # *hi*<br></div></pre>`,
    `<div class="highlight-python"><table><tr><td class="linenos"><pre>1\n2\n3</pre><td class="code"><pre>if a &lt; b:\r\n\r\n    # *hi*</pre></table></div>`,
    `<div><div><span>Python</span><button>Copy</button></div><pre>if a &lt; b:\n\n    # *hi*</pre></div>`,
  ])("comes out exactly from %s", (html) => expect(markdownOf(html)).toBe(fenced));

  test("gets a fence that it cannot close", () => {
    expect(markdownOf("<pre>```js\nx\n```</pre>")).toBe("````\n```js\nx\n```\n````");
  });
});

describe("maths", () => {
  test.each([
    `<math alttext="x^{2}"><msup><mi>x</mi><mn>2</mn></msup></math>`,
    `<math><msup><mi>x</mi><mn>2</mn></msup></math>`,
    `<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x^{2}</annotation></semantics></math></span><span class="katex-html">x2</span></span>`,
    `<span class="MathJax">x2</span><script type="math/tex">x^{2}</script>`,
    String.raw`<span class="math">\(x^{2}\)</span>`,
  ])("is TeX, once, from %s", (html) => expect(markdownOf(`<p>So ${html} grows.</p>`)).toBe("So $x^{2}$ grows."));
});

describe("footnotes", () => {
  test.each([
    `<p>Claim.<sup><a href="#fn1" id="r1">1</a></sup> More.</p><footer><ol><li id="fn1"><p>Proof here. <a href="#r1">↩</a></li></ol></footer>`,
    `<p>Claim.<a href="#_ftn1" name="_ftnref1">[1]</a> More.</p><p><a href="#_ftnref1" name="_ftn1">[1]</a> Proof here.</p>`,
    `<p>Claim.<span class="sidenote">Proof here.</span> More.</p>`,
  ])("follow the text in %s", (html) => expect(markdownOf(html)).toBe("Claim.[^1] More.\n\n[^1]: Proof here."));
});

test("a LaTeXML paper keeps its abstract, equations, notes, tables and bibliography", () => {
  const paper = readHtml(`<title>On Sums</title><nav class="ltx_page_navbar"><a href="#S1">1 Method</a></nav>
    <div class="ltx_page_content"><article class="ltx_document ltx_authors_1line">
    <h1 class="ltx_title ltx_title_document">On Sums</h1>
    <div class="ltx_authors"><span class="ltx_creator ltx_role_author"><span class="ltx_personname">Ada Byron<sup>1</sup>, Kurt
      Weil<br>Some University</span></span></div>
    <div class="ltx_abstract"><h6 class="ltx_title">Abstract</h6><p class="ltx_p">We add numbers up, and report what comes of it.</p></div>
    <section id="S1" class="ltx_section"><h2 class="ltx_title"><span class="ltx_tag">1 </span>Related Work</h2>
    <div class="ltx_para"><p class="ltx_p">Sums are old <cite class="ltx_cite">[<a href="#bib.bib1" class="ltx_ref">1</a>]</cite>.<span
      class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">1</sup><span class="ltx_note_outer"><span class="ltx_note_content"><sup
      class="ltx_note_mark">1</sup><span class="ltx_tag ltx_tag_note">1</span>Very old.</span></span></span></p>
    <table class="ltx_equation ltx_eqn_table"><tr><td></td><td><math display="block" alttext="s=\\sum_%\n{i}x_{i}"><mi>s</mi></math></td>
      <td><span class="ltx_tag ltx_tag_equation">(1)</span></td></tr></table></div>
    <figure class="ltx_table"><figcaption class="ltx_caption"><span class="ltx_tag">Table 1: </span>Results.</figcaption>
      <table class="ltx_tabular"><tr><td>n</td><td>sum</td></tr><tr><td>2</td><td><math alttext="3"><mn>3</mn></math></td></tr></table></figure>
    </section><section id="bib" class="ltx_bibliography"><h2>References</h2><ul class="ltx_biblist">
      <li id="bib.bib1" class="ltx_bibitem"><span class="ltx_tag">[1]</span> <span class="ltx_bibblock"><span class="ltx_bib_author">C. Gauss.</span>
      </span><span class="ltx_bibblock">Adding. <span class="ltx_bib_date">1801</span>.</span></li></ul></section></article></div>`);
  expect(paper).toMatchObject({ title: "On Sums", author: "Ada Byron; Kurt Weil" });
  expect(paper.date).toBeUndefined();
  expect(paper.markdown.split("\n\n")).toEqual([
    "###### Abstract",
    "We add numbers up, and report what comes of it.",
    "## 1 Related Work",
    "Sums are old [[1](#bib.bib1)].[^1]",
    "$$s=\\sum_{i}x_{i} \\tag{1}$$",
    "Table 1: Results.",
    "| n | sum |\n| --- | --- |\n| 2 | $3$ |",
    "## References",
    "- [1] C. Gauss. Adding. 1801.",
    "[^1]: Very old.",
  ]);
});
