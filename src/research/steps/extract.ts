import * as z from "zod";
import { writeStored } from "../../core/stored.ts";
import { count } from "../../core/text.ts";
import type { Folder } from "../folder/folder.ts";
import { linkedInBrief } from "../folder/inventory.ts";
import type { Group } from "../folder/source.ts";
import { done, type Summary } from "../summary.ts";

const list = z.array(z.string());
const FORMAT = {
  version: 1,
  schema: z.object({ github_urls: list, youtube_videos_urls: list, other_urls: list, local_file_paths: list }),
};

export async function extractReferences(
  folder: Folder,
): Promise<Summary & z.infer<typeof FORMAT.schema> & { sections: string[] }> {
  const { references, sections } = folder.brief;
  const links = linkedInBrief(folder);
  const linksIn = (wanted: Group): string[] =>
    links.filter(({ group }) => group === wanted).map(({ origin }) => origin);
  const lists = {
    github_urls: linksIn("github"),
    youtube_videos_urls: linksIn("video"),
    other_urls: linksIn("web"),
    local_file_paths: references.filter(({ kind }) => kind === "file").map(({ target }) => target),
  };
  writeStored(folder.stateFile("guidelines_filenames.json"), FORMAT, lists);
  const titles = sections.filter(({ topic }) => topic).map(({ title }) => title);
  const advice = titles.length > 0 ? "" : " To get quotes, give it an outline: headings or a list of topics.";
  const message = `The brief has ${count(titles.length, "section")} and ${count(references.length, "reference")}.${advice}`;
  return { ...done(message), ...lists, sections: titles };
}
