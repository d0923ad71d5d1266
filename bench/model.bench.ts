// What research with a model costs, and whether the model is offered the right passage. The model is a loopback server
// that gives the longest replies that Nova asks for, so the figures are Nova's own doing.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { estimateTokenCount } from "tokenx";
import { folderWith, nova } from "./command.ts";
import { casesOf, filesOf } from "./evidence/cases.ts";

const data = process.argv[2] ?? "";
const SENTENCE =
  "This sentence stands in for what a model would write here, and it is about as long as such a sentence tends to be.";
const TOPICS = [
  "Installing and configuring the software",
  "Authentication and API keys",
  "Pricing of subscription plans",
  "Managing customer data",
  "Testing and debugging code",
  "Growing an online business",
];

const seen = { calls: 0, tokens: 0, open: 0, mostOpen: 0, delayMs: 0, searches: 0, prompts: [] as string[] };
const all = (prompt: string, pattern: RegExp): string[][] =>
  Array.from(prompt.matchAll(pattern), (match) => match.slice(1));

function reply(instructions: string, prompt: string): object {
  if (instructions.startsWith("You plan")) {
    // The last question is one that no source answers, so all three rounds run.
    const asked = (topic = ""): string[] =>
      seen.delayMs === 0
        ? [topic]
        : [
            ...["What is needed for", "What goes wrong in", "How do teams approach", "Which tools help with"].map(
              (lead) => `${lead} ${topic}?`,
            ),
            "Do zygomorphic quokkas ululate?",
          ];
    return { sections: all(prompt, /^(s\d+): (.*)/gm).map(([id, topic]) => ({ id, questions: asked(topic) })) };
  }
  if (instructions.startsWith("You write"))
    return {
      queries: all(prompt, /^(g\d+): (.*)/gm)
        .slice(0, 5)
        .map(([gap, text]) => ({ gap, query: `${text} ${seen.calls}` })),
    };
  if (instructions.startsWith("You judge"))
    return {
      results: all(prompt, /<result id="(\w+)"/g).map(([id]) => ({
        id,
        reason: "Relevant to the outline and from a credible site",
        rating: 2,
      })),
    };
  seen.prompts.push(prompt);
  const ids = all(prompt, /<passage id="(\w+)"/g)
    .flat()
    .slice(0, 8);
  const claim = { text: SENTENCE, cites: ids.slice(0, 2) };
  return {
    picks: ids.map((id) => ({ id, answers: [1, 2] })),
    disagreements: [claim],
    summary: [claim, claim, claim, claim],
  };
}

const saved = path.join(data, "pages", "wcxb");
const truth: Record<string, { text: string }> = JSON.parse(readFileSync(path.join(saved, "truth.json"), "utf8"));
const names = readdirSync(saved).filter((name) => name.endsWith(".gz"));
const html = (at: number): string => gunzipSync(readFileSync(path.join(saved, names[at] ?? ""))).toString();

const server = createServer(async (request, response) => {
  const send = (body: object): unknown =>
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  if (request.url?.startsWith("/page/"))
    return response.setHeader("content-type", "text/html").end(html(Number(request.url.slice(6))));
  if (request.url === "/search") {
    const pages = Array.from({ length: 5 }, (_, at) => 300 + 5 * seen.searches + at);
    seen.searches += 1;
    return send({
      results: pages.map((at) => ({
        url: `http://${host}/page/${at}`,
        title: `Result ${at}`,
        content: truth[names[at]?.split(".")[0] ?? ""]?.text.slice(0, 800),
      })),
    });
  }
  if (request.method !== "POST") return response.writeHead(404).end();
  const body = (await json(request)) as { messages: { content: string }[]; response_format: object };
  const [instructions = "", prompt = ""] = body.messages.map(({ content }) => content);
  const content = JSON.stringify(reply(instructions, prompt));
  seen.calls += 1;
  seen.tokens += estimateTokenCount([instructions, prompt, JSON.stringify(body.response_format), content].join("\n"));
  seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
  await sleep(seen.delayMs);
  seen.open -= 1;
  return send({ choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }] });
}).listen(0, "127.0.0.1");
await once(server, "listening");
const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
const config = JSON.stringify({
  model: "openai-compatible:bench",
  providers: { "openai-compatible": { url: `http://${host}/v1` } },
  services: { tavily: { url: `http://${host}` } },
  allowHosts: [host],
});
const flags = ["--config", path.join(folderWith({ "nova.json": config }), "nova.json")];

console.log("| Sources | Searches | Model calls | Tokens | Most calls at once |\n| --- | --- | --- | --- | --- |");
for (const size of [20, 200]) {
  Object.assign(seen, { calls: 0, tokens: 0, mostOpen: 0, searches: 0, delayMs: 300 });
  const brief = `# Running software\n\n${TOPICS.map((topic) => `## ${topic}\n\n- Common mistakes\n- What it costs\n- Good practice\n`).join("\n")}\n## Sources\n\n- pages/\n`;
  const pages = Array.from({ length: size }, (_, at) => [`pages/${at}.html`, html(at)]);
  await nova([
    "research",
    folderWith({ "article_guideline.md": brief, ...Object.fromEntries(pages) }),
    "--search",
    "tavily",
    ...flags,
  ]);
  console.log(
    `| ${size} | ${seen.searches} | ${seen.calls} | ${seen.tokens.toLocaleString("en-US")} | ${seen.mostOpen} |`,
  );
}

const offered: boolean[] = [];
for (const one of casesOf(path.join(data, "retrieval", "scifact"), "held-out", { repeats: 3 })) {
  Object.assign(seen, { prompts: [], delayMs: 0 });
  await nova(["research", folderWith(filesOf(one)), ...flags]);
  for (const { text, right } of one.claims.filter(({ withheld }) => !withheld)) {
    const prompt = seen.prompts.find((sent) => sent.includes(`Section: ${text.replace(/\s+/g, " ")}`)) ?? "";
    const passages = all(prompt, /<passage [^>]*>\n(.*)/g).flat();
    offered.push(
      one.docs.some((doc) => right.includes(doc._id) && passages.some((passage) => doc.text.includes(passage))),
    );
  }
}
console.log(
  `\nA passage of the right abstract was offered for ${((100 * offered.filter(Boolean).length) / offered.length).toFixed(1)}% of ${offered.length} held-out claims.`,
);
server.close();
