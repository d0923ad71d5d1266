// Recognises a discussion, whose replies are content, and keeps of each post its author and its text.
import { measure } from "./measure.ts";
import type { Declared } from "./metadata.ts";
import {
  closest,
  createElement,
  type Element,
  find,
  findAll,
  hasClass,
  lineage,
  remove,
  rewrite,
  textOf,
  walk,
} from "./tree.ts";

const POST_BODY =
  /(?:^|[\s_-])(?:(?:post|message|comment|reply|answer|question|topic|thread|msg)[-_]{0,2}(?:body|content|text|message)|commtext|cooked|usercontent|post|message|comment|reply|content|md)(?:\s|$)/i;
const THREAD_TYPE = /DiscussionForumPosting|QAPage/;
const THREAD_ADDRESS =
  /forum|communit|discuss|\/(?:threads?|topics?|questions|t|comments)\/|(?:view|show)(?:topic|thread)|\/item\?/i;
const AUTHOR = /(?:^|[\s_-])(?:user-?name|author(?:-?name)?|creator|poster|hnuser|user-details)(?:\s|$)/i;
const POST_FURNITURE =
  /signature|(?:^|[\s_-])sig(?:\s|$)|expandLink|lastedit|reactions|post-?menu|attachments?(?:\s|$)|(?:^|\s)(?:meta|reply)(?:\s|$)/i;
/** Posts must hold this share of the prose of a page that is marked as a discussion, and of one that is not. */
const SHARE_IF_MARKED = 0.3;
const SHARE_IF_UNMARKED = 0.85;

/** The thread's posts in one new element, or undefined if the page is not a thread. */
export function selectThread(page: Element, declared: Declared, url: string | undefined): Element | undefined {
  const isMarked =
    THREAD_TYPE.test(String(declared.work["@type"])) ||
    declared.work["@type"] === "Question" ||
    THREAD_ADDRESS.test(url ?? declared.canonical ?? "") ||
    find(page, ({ attributes }) => attributes.itemtype && THREAD_TYPE.test(attributes.itemtype)) !== undefined;
  const posts = findPosts(page, isMarked);
  if (proseOf(posts) <= page.prose * (isMarked ? SHARE_IF_MARKED : SHARE_IF_UNMARKED)) return undefined;

  const postsInside = new Map<Element, number>();
  for (const post of posts)
    for (const outer of lineage(post)) postsInside.set(outer, (postsInside.get(outer) ?? 0) + 1);
  const authors = posts.map((post) => authorOf(post, postsInside));
  if (!isMarked && authors.filter(Boolean).length < 3) return undefined;
  const opening = openingOf(page, posts);

  const thread = createElement("div", {});
  const parts = posts.flatMap((post, index) => {
    remove(post, (inner) => inner.tag === "button" || (hasClass(inner, POST_FURNITURE) && inner.size < post.size));
    return [label(authors[index]), post];
  });
  rewrite(thread, "div", {}, opening ? [opening, ...parts] : parts);
  measure(thread);
  return thread;
}

const proseOf = (elements: Element[]): number => elements.reduce((sum, element) => sum + element.prose, 0);

/** The innermost set of like elements that are named as posts and have nearly all of the posts' prose. */
function findPosts(page: Element, isMarked: boolean): Element[] {
  const kinds = new Map<string, Element[]>();
  walk(page, (element) => {
    if (element.size === 0 || /^(?:nav|aside|footer|blockquote|p|pre|a)$/.test(element.tag)) return false;
    const name =
      element.attributes.itemprop === "text" ? "text" : POST_BODY.exec(element.attributes.class ?? "")?.[0].trim();
    if (!name) return true;
    const kind = kinds.get(name) ?? [];
    kinds.set(name, kind);
    const last = kind.at(-1);
    if (last && closest(element, (outer) => outer === last)) {
      if (element.prose >= last.prose * 0.8) kind[kind.length - 1] = element;
    } else kind.push(element);
    return true;
  });
  const worth = (posts: Element[]) =>
    posts.reduce((sum, post) => sum + post.prose - (post.size - post.prose) * 0.5 + 20, 0);
  const isSeveral = (posts: Element[]) =>
    posts.length >= (isMarked ? 2 : 3) && posts.filter(({ prose }) => prose > 0).length > 1;
  const candidates = [...kinds].filter(([, posts]) => isSeveral(posts));
  const weighted = candidates.map(([name, posts]) => ({
    posts,
    worth: worth(posts) * (/body|content|text|cooked/i.test(name) ? 1.3 : 1),
  }));
  return weighted.sort((a, b) => b.worth - a.worth)[0]?.posts ?? [];
}

/** The name nearest to a post, within the largest element that holds no other post. */
function authorOf(post: Element, postsInside: Map<Element, number>): string | undefined {
  const frame =
    lineage(post)
      .slice(0, 8)
      .findLast((outer) => postsInside.get(outer) === 1) ?? post;
  const isName = (element: Element) => element.attributes.itemprop === "author" || hasClass(element, AUTHOR);
  for (const holder of findAll(frame, (element) => element === post || isName(element))) {
    if (holder === post || holder.size === 0) continue;
    const name =
      find(holder, ({ tag, size, attributes }) => size > 1 && (tag === "a" || attributes.itemprop === "name")) ??
      holder;
    if (name.size > 1 && name.size <= 40) return textOf(name);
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
function openingOf(page: Element, posts: Element[]): Element | undefined {
  const around = new Set(lineage(posts[0]));
  let opening: Element | undefined;
  let isBeforePosts = true;
  walk(page, (element) => {
    if (element === posts[0]) isBeforePosts = false;
    if (!isBeforePosts || /^(?:nav|aside|header|footer)$/.test(element.tag)) return false;
    if (around.has(element)) return true;
    if (hasClass(element, /notice|banner|cookie|sidebar|modal|alert|header/i)) return false;
    const isText = element.children.some((child) =>
      typeof child === "string" ? child.trim().length > 60 : child.tag === "p",
    );
    if (isText && element.prose > (opening?.prose ?? 60)) opening = element;
    return !isText;
  });
  return opening;
}
