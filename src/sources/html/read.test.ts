import { describe, expect, test } from "vitest";
import { NovaError } from "../../core/errors.ts";
import { NeedsJavaScriptError, readHtml } from "./read.ts";

const prose = (topic) =>
  `The matter of ${topic} is set out here at some length, in a sentence that runs on as real ones do.`;
const paragraphs = (...topics) => topics.map((topic) => `<p>${prose(topic)}</p>`).join("");
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join("");
const site = (main, head = "") => `<!doctype html><html><head><title>Tides | Sea News</title>${head}</head><body>
  <header><a href="/">Sea News</a><nav><a href="/a">Weather</a></nav></header>${main}
  <div class="cookie-bar">${paragraphs("cookies")}</div><footer>${paragraphs("copyright")}</footer></body></html>`;
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const card = (n) =>
  `<div class="tile"><h3><a href="/${n}">The story numbered ${n}</a></h3>${paragraphs(`story ${n}`)}</div>`;

describe("content", () => {
  test("an article loses its title, byline, teasers and comments", () => {
    const topics = ["moons", "suns", "winds", "coasts", "ports", "boats"];
    const html = site(
      `<article><h1>Tides</h1><p class="byline">By Ann Lee</p><time datetime="2024-03-09T23:00-08:00">March 9</time>
      ${paragraphs(...topics)}<div class="share"><a href="/s">Share</a></div><div>${times(3, card)}</div></article>
      <div id="comments">${times(12, (n) => `<div class="comment-body"><b class="author">u${n}</b>${paragraphs(n)}</div>`)}</div>`,
      `<meta property="og:type" content="article"><link rel="canonical" href="/tides">`,
    );
    expect(readHtml(html, "https://sea.test/tides?x=1")).toEqual({
      kind: "page",
      markdown: topics.map(prose).join("\n\n"),
      locators: [],
      title: "Tides",
      author: "Ann Lee",
      date: "2024-03-09",
      canonical: "https://sea.test/tides",
    });
  });

  test("a question keeps an answer of two words", () => {
    const html = `<div class="post-text">${paragraphs(1)}</div><div class="answer"><div class="post-text">Use x.</div></div>`;
    expect(readHtml(html, "https://sea.test/questions/1").markdown).toBe(`${prose(1)}\n\n---\n\nUse x.`);
  });

  test("a listing keeps its cards", () => {
    const { markdown } = readHtml(site(`<main><h1>Tides</h1><div>${times(5, card)}</div></main>`));
    expect(markdown).toBe(times(5, (n) => `### [The story numbered ${n}](/${n})\n\n${prose(`story ${n}`)}\n\n`).trim());
  });

  test("a thread keeps each reply once, under its author", () => {
    const post = (
      n,
    ) => `<div class="post"><a class="username" href="/u">user${n}</a><span>Posts: 12</span><div class="post-body">
      ${n === 3 ? `<blockquote>${paragraphs(1)}</blockquote>` : ""}${paragraphs(n)}<div class="signature">Sent by boat</div></div></div>`;
    const { markdown } = readHtml(site(`<h1>Tides</h1>${times(3, post)}`), "https://sea.test/threads/1");
    expect(markdown).toBe(times(3, (n) => `**user${n}**\n\n${prose(n)}\n\n`).trim());
  });

  test.each([
    `<section id="cookies"><h2>Cookies</h2>TEXT</section>`,
    `<section id="related-work"><h2>2. Related work</h2>TEXT</section>`,
    `<section id="comments"><h2>Comments</h2>TEXT</section>`,
    `<h2 class="header share" id="footer">Footer</h2>TEXT`,
    `<div class="has-sidebar tag-advertisement"><h2>Topic</h2>TEXT</div>`,
    `<div class="social-history"><h2>History</h2>TEXT</div>`,
    `<div class="comments-section"><h2>Comments in Python</h2>TEXT<pre># a comment</pre></div>`,
    `<div class="cookie-recipe"><h2>Oat cookies</h2>TEXT</div>`,
  ])("content that is named like clutter survives in %s", (section) => {
    const html = section.replace("TEXT", paragraphs("this", "that", "the other"));
    const { markdown } = readHtml(
      site(`<main><h1>Tides</h1>${paragraphs(1, 2, 3, 4)}${html}${paragraphs(5, 6, 7)}</main>`),
    );
    expect(markdown).toMatch(/^## /m);
    expect(markdown).toContain(prose("that"));
  });

  test.each([
    "<p hidden>X</p>",
    `<p style="color:red; DISPLAY: none">X</p>`,
    `<p style="visibility:hidden">X</p>`,
    `<p style="position:absolute;left:-9999px">X</p>`,
    `<p style="opacity:0">X</p>`,
    `<p aria-hidden="true">X</p>`,
    `<span class="sr-only">X</span>`,
    `<style>p { margin: 0 } .a, #b { display: none }</style><p class="a">X</p><p id="b">X</p>`,
    `<math hidden alttext="X"></math><pre hidden>X</pre>`,
    `<sup><a href="#fn1"></a></sup><span class="sidenote" hidden>X</span>`,
    "<template><p>X</p></template><!-- X --><script>X</script><noscript>X</noscript>",
  ])("hidden text is dropped from %s", (html) => expect(readHtml(`<p>Seen.</p>${html}`).markdown).toBe("Seen."));

  test.each([
    `<div role="tabpanel" hidden>Also.</div>`,
    `<details><p>Also.</p></details>`,
    `<p class="hidden md:block">Also.</p>`,
    `<style>@media print { .a { display: none } }</style><p class="a">Also.</p>`,
  ])("text that a reader can see stays in %s", (html) =>
    expect(readHtml(`<p>Seen.</p>${html}`).markdown).toBe("Seen.\n\nAlso."),
  );
});

describe("metadata", () => {
  test("a paper's own tags win over its bibliography's", () => {
    const head = `<meta name="citation_title" content="On &amp; off"><meta name="citation_author" content="Lee, Ann">
      <meta name="citation_author" content="Roy, Bo"><meta name="citation_publication_date" content="2021/3">
      <meta name="citation_reference" content="citation_title=Other; citation_author=Zed">`;
    expect(readHtml(site(paragraphs(1), head))).toMatchObject({
      title: "On & off",
      author: "Lee, Ann; Roy, Bo",
      date: "2021-03",
    });
  });

  test("JSON-LD is followed by id, and not into citations", () => {
    const citation = { "@type": "ScholarlyArticle", headline: "Other", author: "Zed", datePublished: "1999" };
    const article = { "@type": "Article", author: { "@id": "#ann" }, datePublished: "2024-01-02T03:04Z", citation };
    const head = jsonLd({ "@graph": [article, { "@id": "#ann", name: "Ann Lee" }] });
    expect(readHtml(site(paragraphs(1), head))).toMatchObject({
      title: "Tides",
      author: "Ann Lee",
      date: "2024-01-02",
    });
  });

  test("a page with none takes none from the works that it cites", () => {
    const cited = `<ol class="references"><li><span class="author">Zed</span> <time>1999-01-01</time></li></ol>`;
    const page = readHtml(`${paragraphs(1, 2)}${cited}<script type="application/ld+json">{broken</script>`);
    expect(Object.keys(page)).toEqual(["kind", "markdown", "locators"]);
  });
});

describe("failures", () => {
  const login = `<form><label>Email <input></label><input type="password"><button>Go</button></form>`;
  test.each([
    [
      "bot check",
      "<title>Just a moment...</title><h1>sea.test</h1><p>Verifying you are human. This may take a few seconds.</p>",
    ],
    [
      "bot check",
      "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript><script>x</script>",
    ],
    [
      "bot check",
      "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this server.<p>Reference #18",
    ],
    ["login", `<title>Sign in · Sea</title><h1>Sign in</h1>${login}`],
    ["login", site("<main><h1>Members</h1><p>You must be logged in to view this page.</p></main>")],
    ["no text", "<title>Empty</title><p> </p><img src=a.png>"],
    ["no text", ""],
  ])("%s: %s", (reason, html) => {
    expect(() => readHtml(html)).toThrow(reason);
    expect(() => readHtml(html)).toThrow(expect.toSatisfy((error) => error.constructor === NovaError));
  });

  test.each([
    `<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="a.js"></script>`,
    `<nav><a href="/">Home</a></nav><div id="app">Loading…</div><script src="a.js"></script>`,
  ])("a shell asks for JavaScript: %s", (html) => expect(() => readHtml(html)).toThrow(NeedsJavaScriptError));

  test.each([
    "<p>Hi.</p><script>track()</script>",
    "<h1>Only a heading</h1>",
    "<title>Captcha</title><p>A captcha asks you to verify you are human, often by picking out traffic lights in a grid.</p>",
    `<title>How to log in</title><p>Members log in to see their bills, and reset a password by email.</p>${login}`,
    `<title>Just a moment</title>${paragraphs(1, 2)}`,
    `<div id="app"></div><script src="a.js"></script><noscript>${paragraphs(1, 2, 3, 4, 5)}</noscript>`,
  ])("is read: %s", (html) => expect(readHtml(html).markdown).toMatch(/\w/));
});

test("a hover box stays out of its sentence, and teasers among the paragraphs go with their lead", () => {
  const name = `<span class="rollover"><span class="tooltip-text">Ann Lee</span><span class="hover-card">More on Ann</span></span>`;
  const teasers = `<p>Read more:</p>${times(2, (n) => `<p><a href="/${n}">The story numbered ${n}</a></p>`)}`;
  const html = site(
    `<article><p>Pilot ${name} spoke.</p>${paragraphs("moons", "suns")}${teasers}${paragraphs("winds")}</article>`,
  );
  expect(readHtml(html).markdown.split("\n\n")).toEqual([
    "Pilot Ann Lee spoke.",
    ...["moons", "suns", "winds"].map(prose),
  ]);
});

test("posts that are named only by their ids are a thread", () => {
  const post = (n) =>
    `<div><a class="bigusername">user${n}</a><div>Posts: 520</div><div id="post_message_${n}">${prose(n)}</div></div>`;
  expect(readHtml(site(times(2, post)), "https://sea.test/forum/1").markdown).toBe(
    `**user1**\n\n${prose(1)}\n\n**user2**\n\n${prose(2)}`,
  );
});
