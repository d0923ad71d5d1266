const GITHUB_HOSTS = new Set(["github.com", "gist.github.com", "raw.githubusercontent.com"]);
const YOUTUBE_HOST = /^(?:(?:m|music)\.)?(?:youtube\.com|youtube-nocookie\.com|youtu\.be)$/;
const ARXIV_HOST = /^(?:(?:export\.|browse\.|ar5iv\.labs\.)?arxiv\.org|ar5iv\.org)$/;

/** `2401.17464` or, before 2007, `hep-th/9901001`; then perhaps a version. */
const ARXIV_ID = String.raw`(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(v\d+)?`;
const ARXIV_PATH = new RegExp(`^/(?:abs|pdf|html|format|ps|src|e-print)/${ARXIV_ID}(?:\\.pdf|/.*)?$`, "i");
const ARXIV_DOI = new RegExp(`^/10\\.48550/arxiv\\.${ARXIV_ID}$`, "i");
const ARXIV_NAME = new RegExp(`^${ARXIV_ID}$`, "i");

const TRACKING =
  /^(?:utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|twclid|yclid|igshid|srsltid|mc_[ce]id|mkt_tok|_hs(?:enc|mi)|_g[al]|ref_src)$/i;

/** Parameters that change only how GitHub shows a thing. */
const GITHUB_VIEW = /^(?:tab|plain|raw|ref)$/;

export function parseUrl(text: string): URL | undefined {
  return URL.parse(text) ?? undefined;
}

/** The host's name, without `www.` or a final dot. */
export function siteOf(url: URL): string {
  return url.hostname.replace(/^www\.|\.$/g, "");
}

/** Percent-decoded text, or the text as it is where a `%` in it is no escape. */
export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function classify(address: string | URL): "github" | "youtube" | "web" {
  const url = address instanceof URL ? address : parseUrl(address);
  if (!url) return "web";
  if (GITHUB_HOSTS.has(siteOf(url))) return "github";
  return YOUTUBE_HOST.test(siteOf(url)) ? "youtube" : "web";
}

/** The watch page of the YouTube video that an address names, if it names one. */
export function watchUrl(url: URL): string | undefined {
  if (!YOUTUBE_HOST.test(siteOf(url))) return undefined;
  const inPath = siteOf(url) === "youtu.be" ? /^\/([^/]+)/ : /^\/(?:shorts|embed|live|v|watch)\/([^/]+)/;
  const id = inPath.exec(url.pathname)?.[1] ?? url.searchParams.get("v") ?? "";
  return /^[\w-]+$/.test(id) && id !== "videoseries" ? `https://www.youtube.com/watch?v=${id}` : undefined;
}

export interface Paper {
  id: string;
  /** Such as `v3`, or empty for the latest. */
  version: string;
}

/** The arXiv paper that an address names: any of its pages, its DOI, or `arXiv:ID`. */
export function arxivPaper(url: URL): Paper | undefined {
  const path = unescaped(url.pathname);
  let match: RegExpExecArray | null = null;
  if (url.protocol === "arxiv:") match = ARXIV_NAME.exec(path.trim());
  else if (ARXIV_HOST.test(siteOf(url))) match = ARXIV_PATH.exec(path);
  else if (/^(?:dx\.)?doi\.org$/.test(siteOf(url))) match = ARXIV_DOI.exec(path);
  if (!match?.[1]) return undefined;
  // The subject class in `math.GT/0309136` is no part of the paper's identity.
  return { id: match[1].toLowerCase().replace(/\.[a-z]{2}\//, "/"), version: match[2]?.toLowerCase() ?? "" };
}

/** A source's identity: addresses that lead to the same text give the same string, which is itself an address. */
export function normalise(address: string): string {
  const url = parseUrl(address);
  if (!url) return address;
  const paper = arxivPaper(url);
  if (paper) return `https://arxiv.org/abs/${paper.id}`;
  const video = watchUrl(url);
  if (video) return video;

  url.hash = "";
  dropParameters(url, TRACKING);
  url.pathname = url.pathname.replace(/%[0-9a-f]{2}/gi, plainestForm);
  if (siteOf(url) === "github.com") normaliseGitHub(url);
  return url.href;
}

/** Works on the query's own text, since `searchParams` would rewrite the parameters that stay. */
function dropParameters(url: URL, names: RegExp): void {
  const pairs = url.search.slice(1).split("&");
  url.search = pairs.filter((pair) => pair && !names.test(pair.split("=")[0] ?? "")).join("&");
}

function plainestForm(escaped: string): string {
  const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return /[\w~()-]/.test(character) ? character : escaped.toUpperCase();
}

function normaliseGitHub(url: URL): void {
  const [owner = "", repository, ...rest] = url.pathname.split("/").filter(Boolean);
  if (!repository) return;
  url.protocol = "https:";
  url.hostname = "github.com";
  url.pathname = [owner.toLowerCase(), repository.toLowerCase().replace(/\.git$/, ""), ...rest].join("/");
  dropParameters(url, GITHUB_VIEW);
}
