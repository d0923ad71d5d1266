// A stand-in for the yt-dlp executable. Put `bin` on the PATH that Nova gets. It needs a POSIX system.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export interface MockVideo {
  title?: string;
  channel?: string;
  language?: string;
  /** The uploader's captions, as WebVTT. */
  captions?: string;
  /** YouTube's own, by track, such as `en-orig`. */
  automatic?: Record<string, string>;
  /** What yt-dlp reports as it fails. */
  error?: string;
  hangs?: boolean;
}

export interface YtDlp {
  bin: string;
  calls(): { args: string[]; env: Record<string, string>; pid: number; cwd: string }[];
}

const PROGRAM = `#!${process.execPath}
const fs = require("node:fs");
const args = process.argv.slice(2);
const after = (flag) => args[args.indexOf(flag) + 1];
const call = { args, env: process.env, pid: process.pid, cwd: process.cwd() };
fs.appendFileSync(__dirname + "/calls.jsonl", JSON.stringify(call) + "\\n");

const id = args.includes("--load-info-json")
  ? JSON.parse(fs.readFileSync(after("--load-info-json"))).id
  : new URL(args.at(-1)).searchParams.get("v");
const video = require("./videos.json")[id];
const save = (extension, text) => fs.writeFileSync(after("--output").replace("%(ext)s", extension), text);
if (!video) {
  const tolerant = args.includes("--ignore-no-formats-error");
  console.error((tolerant ? "WARNING" : "ERROR") + ": [youtube] " + id + ": Video unavailable");
  process.exit(tolerant ? 0 : 1);
}
if (video.error) {
  console.error("ERROR: " + video.error);
  process.exit(1);
}
if (video.hangs) setInterval(() => {}, 1000);
if (args.includes("--write-info-json")) {
  save("info.json", JSON.stringify({ ...video, id, upload_date: "20260309", automatic_captions: video.automatic }));
}
if (args.includes("--write-subs") && video.captions !== undefined) save("en.vtt", video.captions);
if (args.includes("--write-auto-subs")) save(after("--sub-langs") + ".vtt", video.automatic[after("--sub-langs")]);
`;

/** `videos` is keyed by video id. */
export function installYtDlp(videos: Record<string, MockVideo>): YtDlp {
  const bin = mkdtempSync(path.join(tmpdir(), "nova-yt-dlp-"));
  onTestFinished(() => rmSync(bin, { recursive: true, force: true }));
  writeFileSync(path.join(bin, "package.json"), '{ "type": "commonjs" }');
  writeFileSync(path.join(bin, "videos.json"), JSON.stringify(videos));
  writeFileSync(path.join(bin, "yt-dlp"), PROGRAM, { mode: 0o755 });
  const log = path.join(bin, "calls.jsonl");
  const lines = (): string[] => (existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : []);
  return { bin, calls: () => lines().map((line) => JSON.parse(line)) };
}

/** WebVTT with one cue for each line, half a minute apart. */
export function vtt(...lines: string[]): string {
  const time = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 23);
  const cues = lines.map((line, at) => `${time(at * 30)} --> ${time(at * 30 + 29)}\n${line}\n`);
  return `WEBVTT\n\n${cues.join("\n")}`;
}
