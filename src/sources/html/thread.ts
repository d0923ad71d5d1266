// Recognises a discussion, whose replies are content, and keeps of each post its author and its text.

import { oneLine } from "../../core/text.ts";
import { type Declared, schemaTypes } from "./declared.ts";
import { measure } from "./measure.ts";
import {
  closest,
  createElement,
  type Element,
  find,
  findAll,
  hasClass,
  lineage,
  rawText,
  remove,
  rewrite,
  setOf,
  textOf,
  walk,
} from "./tree.ts";

/** Names for the text of a post, the most telling first. The last are too common to count without authors. */
const POST_NAMES = [
  /(?:^|[\s_-])((?:post|message|answer|topic|thread|msg)[-_]{0,2}(?:body|text|message|msg)|cooked|usercontent)(?:\s|$)/i,
  /(?:^|[\s_-])((?:post|message|comment|reply|answer|topic)[-_]{0,2}(?:body|content|text|message)|commtext)(?:\s|$)/i,
  /(?:^|\s)((?:[\w-]{1,40}[_-])?(?:post|message|comment|reply|content|md|body|text))(?:\s|$)/i,
];
/** Older forums name a post only by its id, as in `post_message_351`. */
const NUMBERED_ID = /^(\D+?)[-_]?\d+$/;
const HOLD_NO_POSTS = setOf("nav aside footer pre a");
const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const THREAD_ADDRESS =
  /forum|communit|discuss|\/(?:threads?|topics?|questions|t|comments)\/|(?:view|show)(?:topic|thread)|\/item\?/i;
const AUTHOR =
  /(?:^|[\s_-])(?:(?:big)?user-?name|author(?:-?name)?|creator|byline|poster|hnuser|user-details)(?:\s|$)/i;
const POST_FURNITURE =
  /signature|(?:^|[\s_-])sig(?:\s|$)|expandLink|lastedit|reactions|post-?menu|attachments?(?:\s|$)|(?:^|\s)(?:meta|reply)(?:\s|$)/i;
/** Posts must hold this share of the prose of a page that is marked as a discussion. */
const POSTS_SHARE = 0.2;
/** A page that is not marked as one is an article with comments, if it opens with more prose than this. */
const MAX_UNMARKED_OPENING = 150;

/** The thread's posts in one new element, or undefined if the page is not a thread. */
export function selectThread(page: Element, declared: Declared, url: string | undefined): Element | undefined {
  const isDeclared =
    THREAD_TYPE.test(schemaTypes(declared)) ||
    declared.work["@type"] === "Question" ||
    find(page, ({ attributes }) => attributes.itemtype && THREAD_TYPE.test(attributes.itemtype)) !== undefined;
  const isMarked = isDeclared || THREAD_ADDRESS.test(url ?? declared.canonical ?? "");

  if (!isMarked && /Article|BlogPosting/.test(schemaTypes(declared))) return undefined;

  for (const pattern of POST_NAMES) {
    const posts = findPosts(page, pattern);
    if (posts.length < (isMarked ? 2 : 3) || proseOf(posts) <= page.prose * (isMarked ? POSTS_SHARE : 0.6)) continue;
    const frames = framesOf(posts);
    const authors = posts.map((post, index) => authorOf(post, frames[index] ?? post));
    const hasAuthors = authors.filter(Boolean).length > posts.length / 2;
    if (!hasAuthors && !isDeclared && (!isMarked || pattern === POST_NAMES.at(-1))) continue;
    const opening = openingOf(page, frames[0]);
    // In a blog's index, each post has a title that links to it.
    const hasTitles = frames.every((frame) => find(frame, ({ tag, linked }) => /^h[1-3]$/.test(tag) && linked > 20));
    if (!isMarked && (hasTitles || (opening?.prose ?? 0) > MAX_UNMARKED_OPENING)) return undefined;
    return assemble(opening, posts, authors);
  }
  return undefined;
}

function assemble(opening: Element | undefined, posts: Element[], authors: (string | undefined)[]): Element {
  const thread = createElement("div", {});
  const said = new Set<string>();
  const parts = posts.map(textPartOf).flatMap((post, index) => {
    remove(post, (inner) => isQuote(inner) && inner.size < post.size && repeatsEarlierPosts(inner, said));
    for (const line of linesOf(post)) said.add(line);
    remove(post, (inner) => inner.tag === "button" || (hasClass(inner, POST_FURNITURE) && inner.size < post.size));
    return [label(authors[index]), post];
  });
  rewrite(thread, "div", {}, opening ? [opening, ...parts] : parts);
  measure(thread);
  return thread;
}

/** Some forums put a post's subject and date in its body, beside an element that holds the text. */
function textPartOf(post: Element): Element {
  const part = find(post, (inner) => hasClass(inner, /^(?:content|postmsg|bbWrapper)$/));
  return part && part.prose >= post.prose - 100 && !closest(part, isQuote) ? part : post;
}

const isQuote = (element: Element): boolean => element.tag === "blockquote" || hasClass(element, /quote/i);
const linesOf = (element: Element): string[] => rawText(element).split("\n").map(oneLine).filter(Boolean);

/** A reply that quotes whole lines of another would give the same words a second author. */
function repeatsEarlierPosts(quote: Element, said: Set<string>): boolean {
  const repeated = linesOf(quote).filter((line) => said.has(line));
  return repeated.join("").length > quote.size * 0.6;
}

const proseOf = (elements: Element[]): number => elements.reduce((sum, element) => sum + element.prose, 0);

/** Of the sets of elements that share a name for a post, the one with the most prose and the least else. */
function findPosts(page: Element, pattern: RegExp): Element[] {
  const kinds = new Map<string, Element[]>();
  walk(page, (element) => {
    const { tag, attributes } = element;
    if (element.size === 0 || HOLD_NO_POSTS.has(tag)) return false;
    if (!attributes.class && !attributes.id && attributes.itemprop !== "text") return true;
    const name =
      pattern.exec(
        attributes.itemprop === "text" && pattern !== POST_NAMES[0] ? "post-text" : (attributes.class ?? ""),
      )?.[1] ??
      (pattern === POST_NAMES[0] ? pattern.exec(NUMBERED_ID.exec(attributes.id ?? "")?.[1] ?? "")?.[1] : undefined);
    if (!name) return true;
    const kind = kinds.getOrInsert(name, []);
    const last = kind.at(-1);
    if (!last || !closest(element, (outer) => outer === last)) kind.push(element);
    else if (element.size >= last.size * 0.8 || last.prose > page.prose * 0.8) kind[kind.length - 1] = element;
    return true;
  });
  const worth = (posts: Element[]) => posts.reduce((sum, { prose, size }) => sum + prose - (size - prose) / 2 + 20, 0);
  // Under a telling name, a reply of two words is still a reply.
  const counts = (post: Element) => post.prose > 0 || pattern === POST_NAMES[0];
  const several = [...kinds.values()].filter((posts) => posts.filter(counts).length > 1);
  return several.sort((a, b) => worth(b) - worth(a))[0] ?? [];
}

/** For each post, the largest element around it that holds no other. */
function framesOf(posts: Element[]): Element[] {
  const postsInside = new Map<Element, number>();
  for (const post of posts)
    for (const outer of lineage(post)) postsInside.set(outer, (postsInside.get(outer) ?? 0) + 1);
  return posts.map(
    (post) =>
      lineage(post)
        .slice(0, 8)
        .findLast((outer) => postsInside.get(outer) === 1) ?? post,
  );
}

function authorOf(post: Element, frame: Element): string | undefined {
  const isName = (element: Element) => element.attributes.itemprop === "author" || hasClass(element, AUTHOR);
  for (const holder of findAll(frame, (element) => element === post || isName(element))) {
    if (holder === post || holder.size === 0) continue;
    const name =
      find(holder, ({ tag, size, attributes }) => size > 1 && (tag === "a" || attributes.itemprop === "name")) ??
      holder;
    if (name.size > 1 && name.size <= 40 && !/\d+ \w/.test(textOf(name))) return textOf(name);
  }
  return frame.attributes["data-author"];
}

function label(author: string | undefined): Element {
  const line = createElement(author ? "p" : "hr", {});
  const name = createElement("b", {}, line);
  if (author) name.children.push(author);
  line.children.push(name);
  return line;
}

/** A question or an opening post that is marked up differently from its replies. */
function openingOf(page: Element, firstPost: Element | undefined): Element | undefined {
  const around = new Set(lineage(firstPost));
  let opening: Element | undefined;
  let isBeforePosts = true;
  walk(page, (element) => {
    if (element === firstPost) isBeforePosts = false;
    if (!isBeforePosts || /^(?:nav|aside|header|footer)$/.test(element.tag)) return false;
    if (around.has(element)) return true;
    if (hasClass(element, /notice|banner|cookie|consent|(?:^|[\s-])cmp|sidebar|modal|alert|header/i)) return false;
    const isText = element.children.some((child) =>
      typeof child === "string" ? child.trim().length > 60 : child.tag === "p",
    );
    if (isText && element.prose > (opening?.prose ?? 60)) opening = element;
    return !isText;
  });
  return opening;
}
