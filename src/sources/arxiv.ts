import { Parser } from "htmlparser2";
import { NovaError } from "../core/errors.ts";
import type { Content, Document, Validators } from "./document.ts";
import { type Client, type Reply, validatorsOf } from "./net/client.ts";
import { statusFailure } from "./net/failures.ts";
import { callService } from "./net/service.ts";
import { convertReply } from "./page.ts";
import { cleanLine, isoDateOf } from "./readers/markup.ts";
import type { Paper } from "./reference.ts";
import { stamp } from "./stamp.ts";

/** Where arXiv's conversion to HTML failed, it serves a stub, which is shorter than any paper. */
const MIN_PAPER_CHARACTERS = 2000;

type Metadata = Pick<Content, "title" | "author" | "date">;
type Options = { signal?: AbortSignal; validators?: Validators };

/** The full paper, from its HTML or else its PDF, with the metadata of its abstract page. */
export async function readPaper(
  client: Client,
  origin: string,
  paper: Paper,
  { signal, validators }: Options,
): Promise<Document | "unchanged"> {
  const get = (form: string, validators?: Validators): Promise<Reply> =>
    callService(client, "arxiv", { path: `/${form}/${paper.id}${paper.version}`, validators, signal });
  const finish = async (reply: Reply, content: Content): Promise<Document> => {
    const described = { ...content, ...(await metadata), canonical: `https://arxiv.org/abs/${paper.id}` };
    signal?.throwIfAborted();
    return stamp(described, { origin, url: reply.url.href, validators: validatorsOf(reply) });
  };

  // The paper is worth having even if its abstract page fails.
  const metadata = get("abs").then(metadataOf, () => ({}));

  const html = await get("html", validators).catch(unlessExpected);
  if (html?.status === 304) return "unchanged";
  if (html?.status === 200 && html.url.pathname.includes("/html/")) {
    const content = await convertReply(html, signal).catch(unlessExpected);
    if (content && content.markdown.length >= MIN_PAPER_CHARACTERS) return finish(html, content);
  }

  const pdf = await get("pdf", validators);
  if (pdf.status === 304) return "unchanged";
  if (pdf.status === 404) throw new NovaError("arXiv has no such paper, or it was withdrawn (HTTP 404). Check the id.");
  if (pdf.status !== 200) throw statusFailure(pdf.status);
  const content = await convertReply(pdf, signal);
  if (content.kind !== "pdf") throw new NovaError("arXiv sent a notice instead of the paper. Try again later.");
  return finish(pdf, content);
}

function unlessExpected(error: unknown): undefined {
  if (!(error instanceof NovaError)) throw error;
  return undefined;
}

function metadataOf(abstractPage: Reply): Metadata {
  const metadata: Metadata = {};
  const authors: string[] = [];
  const onopentag = (tag: string, { name, content }: Record<string, string>): void => {
    if (tag !== "meta" || !content) return;
    if (name === "citation_title") metadata.title = cleanLine(content);
    if (name === "citation_date") metadata.date = isoDateOf(content.replaceAll("/", "-"));
    // Written "Vaswani, Ashish", which would be ambiguous in a list.
    if (name === "citation_author") authors.push(cleanLine(content.replace(/^([^,]+),(.+)$/, "$2 $1")));
  };
  if (abstractPage.status === 200) new Parser({ onopentag }).end(abstractPage.bytes.toString());
  if (authors.length > 0) metadata.author = authors.join(", ");
  return metadata;
}
