// Tells a page that stands in for the content from one that is merely short.

import { NovaError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { isHidden } from "./hidden.ts";
import { printable } from "./parse.ts";
import { closest, type Element, rawText } from "./tree.ts";

/** The page holds no text until its scripts have run, so a rendering service may still read it. */
export class NeedsJavaScriptError extends NovaError {
  override name = "NeedsJavaScriptError";
}

/** A page with more text than this is read, whatever it says. */
const MAX_NOTICE = 1200;
const MAX_SHORT_NOTICE = 300;

const CHECK_TITLE =
  /^(?:just a moment|one moment, please|attention required|access (?:to this page has been )?denied|are you a (?:robot|human)|(?:robot|bot|security) check|(?:human|bot) verification|pardon our interruption|verif(?:y|ying) (?:that )?you(?: are|'re) (?:a )?human|checking your browser|making sure you're not a bot|client challenge|captcha|ddos-guard|request rejected)[\s.!?…]*(?:$|[|–-] )/i;
/** Words that a check says to its visitor, at the start of a sentence. */
const CHECK_WORDS =
  /(?:^|[.!?] |\n)(?:to continue, )?(?:please )?(?:(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)|checking (?:your browser|if the site connection)|enable javascript and cookies to continue|enable js and disable any ad|complete the (?:security check|captcha)|press (?:&|and) hold|(?:our systems|we)(?: have|['’]ve)? detected unusual|sorry, (?:you have been blocked|we just need to make sure)|request unsuccessful\. incapsula|you don't have permission to access)/i;
const CHECK_MARKUP =
  /_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|_Incapsula_Resource\?\w*=?[^"]{0,400}incident|gokuProps|anubis_challenge/;
const LOGIN_TITLE =
  /(?:^|[|·–:-] )(?:please )?(?:(?:log|sign)[ -]?(?:in|on)|authentication)(?: required| to [^|]{1,40}| or sign up)?(?:$| [|·•–-] )/i;
const LOGIN_WORDS =
  /(?:^|[.!?] |\n)(?:please |you (?:must|need to|have to) (?:be )?)?(?:(?:log|sign)(?:ged|ed)?[ -]?in|subscribe)(?: or [\w ]{1,20}?)? to (?:continue|view|read|see|access)/i;
const SCRIPT_WORDS =
  /(?:^|[.!?] |\n)(?:(?:please |you need to |you must )?(?:enable|turn on) javascript|javascript (?:is (?:required|disabled|not (?:available|enabled))|must be enabled)|this (?:web)?(?:site|app|page|application) (?:requires|needs) javascript|we're sorry but .{0,60} without javascript)|^(?:loading|please wait)[\w ]{0,20}[.…]*$/i;

/** What the page showed before its forms and scripts were removed. */
export interface Signs {
  html: string;
  title: string;
  hasScripts: boolean;
  asksForPassword: boolean;
}

export function asksForPassword(elements: Element[]): boolean {
  const isField = ({ tag, attributes }: Element) => tag === "input" && attributes.type?.toLowerCase() === "password";
  return elements.some((element) => isField(element) && !closest(element, isHidden));
}

/** Throws if the content that was found is a notice in place of the page or is nothing at all. */
export function assertReadable(content: Element, markdown: string, signs: Signs): void {
  const { prose } = content;
  if (markdown && prose > MAX_NOTICE) return;
  const text = markdown && printable(rawText(content)).split("\n").map(oneLine).filter(Boolean).join("\n");
  if (text.length > MAX_NOTICE) return;
  const isShort = text.length <= MAX_SHORT_NOTICE;
  const hasCheckTitle = CHECK_TITLE.test(signs.title);
  const hasCheckMarkup = CHECK_MARKUP.test(signs.html);
  const hasCheckWords = CHECK_WORDS.test(text) || CHECK_WORDS.test(signs.title);
  const checkSigns = [
    hasCheckTitle,
    hasCheckMarkup,
    hasCheckWords,
    /ray id|reference (?:#|id)|incident id/i.test(text),
  ];
  if (
    checkSigns.filter(Boolean).length > 1 ||
    (isShort && hasCheckWords) ||
    (prose < 60 && (hasCheckTitle || hasCheckMarkup))
  ) {
    throw new NovaError(
      "the site answered with a bot check instead of the page. Save the page from a browser, and read that file",
    );
  }

  const hasLoginTitle = LOGIN_TITLE.test(signs.title);
  const hasLoginWords = LOGIN_WORDS.test(text);
  const isLoginForm = signs.asksForPassword && (hasLoginTitle || hasLoginWords || (prose === 0 && text.length < 100));
  if (
    isLoginForm ||
    (hasLoginWords && text.length < 160) ||
    (hasLoginTitle && isShort && (hasLoginWords || prose === 0))
  ) {
    throw new NovaError(
      "the page is behind a login. Save it from a browser where you are signed in, and read that file",
    );
  }

  if (signs.hasScripts && (text === "" || (isShort && SCRIPT_WORDS.test(text)))) {
    throw new NeedsJavaScriptError(
      "the page is empty until JavaScript runs. Save it from a browser, and read that file",
    );
  }
  if (text === "") throw new NovaError("the page has no text");
}
