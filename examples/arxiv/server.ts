import { server, tool } from "nova-agent";
import * as z from "zod";
import { papersOn, search, topics } from "./papers.ts";

const searchPapers = tool({
  name: "search_papers",
  description: "Use to find papers on arXiv. Returns their ids and titles, and stores them under the topic.",
  input: z.object({
    topic: z.string().max(100).describe("Two to four keywords."),
    max_results: z.int().min(1).max(25).default(5).describe("The most papers to return."),
  }),
  effects: "write",
  idempotent: true,
  openWorld: true,
  async run({ topic, max_results }, { signal }) {
    return { papers: (await search(topic, max_results, signal)).map(({ id, title }) => ({ id, title })) };
  },
});

const extractInfo = tool({
  name: "extract_info",
  description: "Use after a search, to learn more of one paper. Returns its authors, date, abstract and address.",
  input: z.object({ paper_id: z.string().describe("As search_papers gave it.") }),
  effects: "read",
  run({ paper_id }) {
    const paper = topics()
      .flatMap(papersOn)
      .find(({ id }) => [id, id.replace(/v\d+$/, "")].includes(paper_id));
    if (!paper) throw new Error(`No stored paper has the id ${paper_id}. Search for its topic first.`);
    return paper;
  },
});

export const arxiv = server({
  name: "arxiv",
  tools: [searchPapers, extractInfo],
  resources: [
    {
      uri: "papers://{topic}",
      description: "The papers stored under a topic.",
      list: async () => ({
        resources: topics().map((name) => ({ name, uri: `papers://${encodeURIComponent(name)}` })),
      }),
      async read({ topic = "" }) {
        const entries = papersOn(topic).map(
          ({ title, authors, published, url, summary }) =>
            `## ${title}\n${authors.join(", ")} (${published}) ${url}\n\n${summary}`,
        );
        return entries.join("\n\n") || undefined;
      },
    },
  ],
  prompts: [
    {
      name: "survey",
      description: "Search for papers on a topic, and sum up the field.",
      input: z.object({ topic: z.string().describe("What to survey.") }),
      render: ({ topic }) =>
        `Survey recent work on ${topic}. Call search_papers, then extract_info for each paper. Group them by approach, say where they disagree, and link to each.`,
    },
  ],
});
