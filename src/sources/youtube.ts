import { execFile } from "node:child_process";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import * as z from "zod";
import type { Settings } from "../config/settings.ts";
import { codeOf, NotSetUpError, NovaError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import { convert } from "./convert.ts";
import type { Content } from "./document.ts";
import { cleanLine, isoDateOf, metadata } from "./readers/markup.ts";

export type Transcribe = (url: string, signal?: AbortSignal) => Promise<Content>;

const TIMEOUT_MS = 120_000;
const MAX_DETAIL = 200;
const OWN_FILE = "save the transcript as a .vtt or .srt file and name that file";
const INFO_FILE = "video.info.json";

/** What a program needs to start and to reach the network. Nothing else, and so no key, goes to yt-dlp. */
const PASSED_ON =
  /^(?:path|pathext|home|userprofile|(?:local)?appdata|systemroot|te?mp|tmpdir|lang|lc_all|ssl_cert_(?:file|dir)|(?:https?|all|no)_proxy)$/i;

const ALWAYS = [
  ...["--ignore-config", "--no-playlist", "--skip-download", "--ignore-no-formats-error", "--no-progress"],
  ...["--compat-options", "no-live-chat", "--sub-format", "vtt/srt", "--output", "video.%(ext)s"],
];

const Info = z.object({
  title: z.string().nullish(),
  channel: z.string().nullish(),
  uploader: z.string().nullish(),
  upload_date: z.string().nullish(),
  language: z.string().nullish(),
  automatic_captions: z.record(z.string(), z.unknown()).nullish(),
});
type Info = z.infer<typeof Info>;

/** A video's transcript: its captions by yt-dlp or, failing that, what `transcribe` makes of it. */
export async function readVideo(
  settings: Settings,
  url: string,
  transcribe: Transcribe | undefined,
  signal?: AbortSignal,
): Promise<Content> {
  try {
    return await readCaptions(settings, url, signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (!transcribe || !(error instanceof NovaError)) throw error;
    return transcribe(url, signal).catch((second: unknown) => {
      throw second instanceof NotSetUpError ? error : second;
    });
  }
}

async function readCaptions(settings: Settings, url: string, signal?: AbortSignal): Promise<Content> {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), "nova-captions-"));
  const run = (...args: string[]): Promise<string> => ytDlp(settings, folder, args, signal);
  const captions = async (): Promise<string | undefined> =>
    (await fs.readdir(folder)).find((name) => /\.(?:vtt|srt)$/.test(name));
  try {
    const warnings = await run("--write-subs", "--write-info-json", "--", url);
    const uploaded = await captions();
    const info = await readInfo(folder);
    const spoken = spokenTrack(info);
    if (!uploaded && spoken) await run("--write-auto-subs", "--sub-langs", spoken, "--load-info-json", INFO_FILE);
    const name = await captions();
    if (!name) throw noCaptions(warnings);

    const content = await convert({ bytes: await fs.readFile(path.join(folder, name)), name, url }, signal);
    return { ...content, ...metadataOf(info), writtenBy: uploaded ? undefined : "YouTube's automatic captions" };
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** As it need not fetch the video, yt-dlp only warns when one is private, removed or behind a bot check.
 * Its warning about a JavaScript runtime is no reason: that is for the video's own formats. */
function noCaptions(warnings: string): NovaError {
  const said = [...warnings.matchAll(/^WARNING: \[youtube\] (?!No supported JavaScript runtime)(.*)/gm)].at(-1)?.[1];
  const why = said ? ` (${clip(cleanLine(said), MAX_DETAIL)})` : "";
  return new NovaError(`yt-dlp found no captions${why}. Use a Gemini model, or ${OWN_FILE}.`);
}

async function readInfo(folder: string): Promise<Info> {
  try {
    return Info.parse(JSON.parse(await fs.readFile(path.join(folder, INFO_FILE), "utf8")));
  } catch {
    return {};
  }
}

/** The automatic track in the language that is spoken. The others are machine translations, and no quotes. */
function spokenTrack({ automatic_captions, language }: Info): string | undefined {
  const tracks = Object.keys(automatic_captions ?? {}).filter((track) => /^\w[\w-]*$/.test(track));
  const originals = tracks.filter((track) => track.endsWith("-orig"));
  const spoken = language?.split("-")[0] ?? "en";
  const isSpoken = (track: string): boolean => track.split("-")[0] === spoken;
  return originals.find(isSpoken) ?? originals[0] ?? tracks.find(isSpoken);
}

function metadataOf(info: Info): Pick<Content, "title" | "author" | "date"> {
  const date = isoDateOf(info.upload_date?.replace(/^(\d{4})(\d\d)/, "$1-$2-"));
  return metadata({ title: info.title ?? "", author: info.channel ?? info.uploader ?? "", date });
}

export function programEnvironment({ env }: Settings): Settings["env"] {
  return Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name)));
}

/** Resolves to what it wrote to stderr. */
function ytDlp(settings: Settings, cwd: string, args: string[], signal?: AbortSignal): Promise<string> {
  const options = { cwd, env: programEnvironment(settings), signal, timeout: TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile("yt-dlp", [...ALWAYS, ...args], options, (error, _stdout, stderr) => {
      if (!error) return resolve(stderr);
      if (codeOf(error) === "ENOENT") {
        return reject(
          new NotSetUpError(`no way to get a transcript. Install yt-dlp, use a Gemini model, or ${OWN_FILE}.`),
        );
      }
      const said = /^ERROR: (.*)/m.exec(stderr)?.[1] ?? (stderr.trim().split("\n").at(-1) || `code ${error.code}`);
      const reason = error.killed ? `no answer in ${TIMEOUT_MS / 1000} s` : clip(cleanLine(said), MAX_DETAIL);
      reject(new NovaError(`yt-dlp failed (${reason}). Update yt-dlp, or ${OWN_FILE}.`));
    });
  });
}
