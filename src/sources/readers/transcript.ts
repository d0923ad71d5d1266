import type { Content } from "../document.ts";
import { cleanLine, escapeInline, joinLocated } from "./markup.ts";

export interface Cue {
  second: number;
  /** Plain text. */
  text: string;
}

const PARAGRAPH_SECONDS = 30;
/** How long a paragraph may wait for the end of a sentence. */
const LONGEST_SECONDS = 60;
const SENTENCE_END = /(?<!\b(?:Mr|Mrs|Ms|Dr|St|vs|e\.g|i\.e))(?:[.!?…؟।]["'”’)\]]?(?=\s|$)|[。！？]」?)/;

/** Timed text as paragraphs of about half a minute, each opening with its time. */
export function transcriptOf(cues: Cue[]): Content {
  const spoken = cues.map(({ second, text }) => ({ second, text: cleanLine(text) })).filter(({ text }) => text);
  const patience = spoken.some(({ text }) => SENTENCE_END.test(text)) ? LONGEST_SECONDS : PARAGRAPH_SECONDS;
  const paragraphs: Cue[] = [];
  let endsSentence = false;

  for (const { second, text } of spoken) {
    const open = paragraphs.at(-1);
    const elapsed = open ? second - open.second : 0;
    if (!open || elapsed < 0 || elapsed >= (endsSentence ? PARAGRAPH_SECONDS : patience)) {
      paragraphs.push({ second, text });
    } else {
      // Captions seldom break where sentences do, so a paragraph that is due may end inside a cue.
      const end = elapsed >= PARAGRAPH_SECONDS ? SENTENCE_END.exec(text) : null;
      const cut = end ? end.index + end[0].length : text.length;
      open.text += ` ${text.slice(0, cut)}`;
      if (cut < text.length) paragraphs.push({ second, text: text.slice(cut).trim() });
    }
    endsSentence = [...text.matchAll(new RegExp(SENTENCE_END, "g"))].some(
      (end) => end.index + end[0].length === text.length,
    );
  }

  return {
    kind: "transcript",
    ...joinLocated(
      paragraphs.map(({ second, text }) => [
        `[${clockOf(second)}] ${escapeInline(text)}`,
        { second: Math.floor(second) },
      ]),
    ),
  };
}

/** `m:ss`, or `h:mm:ss` from the first hour on. */
function clockOf(seconds: number): string {
  const pad = (value: number) => String(Math.floor(value) % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}:${pad(seconds)}` : `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(seconds)}`;
}
