import { decodeHTML } from "entities/decode";
import { NovaError } from "../../core/errors.ts";
import type { Content } from "../document.ts";
import { clean, cleanLine } from "./markup.ts";
import { type Cue, transcriptOf } from "./transcript.ts";

interface Caption {
  start: number;
  end: number;
  lines: string[];
}

const TIMING = /^\s*((?:\d+:)?\d+:\d+(?:[.,]\d+)?)\s*-->\s*((?:\d+:)?\d+:\d+(?:[.,]\d+)?)/;
/** WebVTT's tags and word times, and the formatting that SubRip files borrow from HTML and SubStation. */
const TAGS = /<\/?(?:[biuvc]|font|ruby|rt|lang)(?:[ .][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}/gi;
const VOICE = /<v(?:\.[^\s<>]*)? ([^<>]+)>/;

/** WebVTT or SubRip. */
export function readSubtitles(source: string): Content {
  const cues: Cue[] = [];
  let previous: Caption | undefined;
  let speaker: string | undefined;

  for (const caption of captionsOf(clean(source))) {
    const lines = caption.lines.map((line) => cleanLine(decodeHTML(line.replace(TAGS, "")))).filter(Boolean);
    const voice = VOICE.exec(caption.lines.join(" "))?.[1];
    const isNewSpeaker = voice !== undefined && voice !== speaker;
    const follows = previous && !isNewSpeaker && caption.start - previous.end < 0.1;
    const text = lines.slice(follows ? repeatedLines(previous?.lines ?? [], lines) : 0).join(" ");
    cues.push({ second: caption.start, text: isNewSpeaker ? `${decodeHTML(voice)}: ${text}` : text });
    previous = { ...caption, lines };
    speaker = voice ?? speaker;
  }

  const content = transcriptOf(cues);
  if (!content.markdown) throw new NovaError("it has no captions. Export the subtitles again, as WebVTT or SubRip.");
  return content;
}

function captionsOf(text: string): Caption[] {
  const captions: Caption[] = [];
  const lines = text.split("\n");
  let open: Caption | undefined;
  for (const [index, line] of lines.entries()) {
    const [, start, end] = TIMING.exec(line) ?? [];
    if (start && end) {
      open = { start: secondsOf(start), end: secondsOf(end), lines: [] };
      captions.push(open);
      continue;
    }
    const opensBlock = !lines[index - 1]?.trim();
    const isLabel = TIMING.test(lines[index + 1] ?? "") && (opensBlock || /^\s*\d+\s*$/.test(line));
    if (opensBlock && /^(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)/.test(line)) open = undefined;
    else if (!isLabel) open?.lines.push(line);
  }
  return captions;
}

function secondsOf(time: string): number {
  return time.split(":").reduce((total, part) => total * 60 + Number(part.replace(",", ".")), 0);
}

/** Automatic captions roll: each opens with the lines that closed the one before. A screen holds four at most. */
function repeatedLines(before: string[], lines: string[]): number {
  for (let count = Math.min(before.length, lines.length, 4); count > 0; count--) {
    if (before.slice(-count).every((line, index) => line === lines[index])) return count;
  }
  return 0;
}
