// A research folder with sources of every kind, and the loopback server that stands in for the web, GitHub, SearXNG and
// a model.
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { type Step, sensible } from "../../test/support/model.ts";
import { folderWith } from "../command.ts";
import {
  type Article,
  article,
  asCaptions,
  asHtml,
  asMarkdown,
  many,
  oneOf,
  pointFrom,
  sentence,
  sentenceIn,
} from "./prose.ts";

const STEPS: Record<string, Step> = { plan: "questions", write: "queries", judge: "judge", choose: "synthesis" };
const pages: Article[] = [];

async function answer(request: IncomingMessage): Promise<[type: string, body: string]> {
  const url = new URL(request.url ?? "", SITE);
  const page = pages[Number(/\d+(?=(\.md)?$)/.exec(url.pathname)?.[0])];
  if (page) return url.pathname.endsWith(".md") ? ["text/plain", asMarkdown(page)] : ["text/html", asHtml(page)];
  if (url.pathname === "/search") {
    const content = (): string => `${url.searchParams.get("q")}. ${sentence()} ${sentence()}`;
    const results = many(5, () => ({ url: publish(article()), title: sentence(), content: content() }));
    return ["application/json", JSON.stringify({ results })];
  }
  if (request.method !== "POST") return ["text/plain", ""];
  const { messages } = (await json(request)) as { messages: { content: string }[] };
  const [instructions = "", prompt = ""] = messages.map(({ content }) => content);
  const step = STEPS[instructions.split(" ")[1] ?? ""];
  const content = JSON.stringify(step ? sensible({ step, prompt }) : { answer: [] });
  return ["application/json", JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] })];
}

const server = createServer(async (request, response) => {
  const [type, body] = await answer(request);
  response.setHeader("content-type", type).end(body);
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");
const HOST = `127.0.0.1:${(server.address() as AddressInfo).port}`;
const SITE = `http://${HOST}`;

export function publish(page: Article): string {
  return `${SITE}/pages/${pages.push(page) - 1}`;
}

const setup = folderWith({
  "nova.json": JSON.stringify({
    allowHosts: [HOST],
    services: { searxng: { url: SITE }, github: { url: SITE } },
    providers: { "openai-compatible": { url: `${SITE}/v1` } },
    prices: { "openai-compatible:bench": { input: 0, output: 0 } },
  }),
  "talk.vtt": asCaptions(article()),
  "yt-dlp": '#!/bin/sh\ncp "$(dirname "$0")/talk.vtt" video.en.vtt\n',
});
chmodSync(path.join(setup, "yt-dlp"), 0o755);

export const CONFIG = path.join(setup, "nova.json");
export const WITH_MODEL = ["--model", "openai-compatible:bench"];
export const WITH_YT_DLP = { env: { PATH: `${setup}${path.delimiter}${process.env.PATH}` } };

/** A tenth of the sources are videos, a tenth GitHub files and two tenths local files. A quarter of the points are gaps. */
function briefFor(articles: Article[], kilobytes: number, files: Record<string, string>): string {
  const references = articles.map((one, at) => {
    if (at % 10 === 9) return `https://youtu.be/video${at}`;
    if (at % 10 === 8) return `https://github.com/bench/notes/blob/main/${pages.push(one) - 1}.md`;
    if (at % 5 !== 0) return publish(one);
    files[`notes/note-${at}.md`] = asMarkdown(one);
    return `"notes/note-${at}.md"`;
  });
  let brief = `# A survey\n\n## Sources\n\n${references.map((one) => `- ${one}\n`).join("")}\n## Outline\n`;
  for (let number = 1; number === 1 || brief.length < kilobytes * 1000; number++) {
    const source = oneOf(articles);
    const points = many(8, (at) => `- ${pointFrom(at % 4 === 3 ? sentence() : sentenceIn(source))}\n`);
    brief += `\n### Section ${number}: ${oneOf(source.sections).heading}\n\n${points.join("")}- Section length: 300 words\n`;
  }
  return brief;
}

export function researchFiles(
  sources: number,
  kilobytes: number,
): { files: Record<string, string>; articles: Article[] } {
  const articles = many(sources, () => article());
  const files: Record<string, string> = {};
  files["article_guideline.md"] = briefFor(articles, kilobytes, files);
  return { files, articles };
}
