import { existsSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { testSources } from "../../test/support/sources.ts";
import { installYtDlp, vtt } from "../../test/support/yt-dlp.ts";
import { NotSetUpError } from "../core/errors.ts";

const SHORT = "https://youtu.be/abcdefghijk?t=5";
const WATCH = "https://www.youtube.com/watch?v=abcdefghijk";
const transcribe = async (url) => ({ kind: "transcript", markdown: `Heard at ${url}`, locators: [], writtenBy: "m" });

function open(video) {
  const ytDlp = installYtDlp(video ? { abcdefghijk: video } : {});
  return { ytDlp, sources: testSources({ env: { PATH: ytDlp.bin, GEMINI_API_KEY: "secret" } }) };
}

describe.skipIf(process.platform === "win32")("with yt-dlp", () => {
  test("captions come with times and metadata, and yt-dlp gets no secret and no config", async () => {
    const video = { title: "Kettles", channel: "Ann", captions: vtt("Water boils.", "Tea follows.") };
    const { ytDlp, sources } = open(video);
    const document = await sources.document(SHORT, { transcribe });

    expect(document).toMatchObject({
      kind: "transcript",
      origin: SHORT,
      url: WATCH,
      title: "Kettles",
      date: "2026-03-09",
    });
    expect(document.markdown).toContain("Tea follows.");
    expect(document.locators[0].second).toBe(0);
    expect(document.writtenBy).toBeUndefined();
    const [call] = ytDlp.calls();
    expect(call.args).toContain("--ignore-config");
    expect(JSON.stringify(call)).not.toContain("secret");
    expect(existsSync(call.cwd)).toBe(false);
  });

  test("automatic captions are those of the spoken language, and are labelled", async () => {
    const automatic = { en: vtt("A translation."), "en-orig": vtt("A dub."), "de-orig": vtt("Das Wasser kocht.") };
    const document = await open({ language: "de-DE", automatic }).sources.document(SHORT);
    expect(document.markdown).toContain("Das Wasser kocht.");
    expect(document.writtenBy).toMatch(/automatic captions/);
  });

  test.each([
    [undefined, /Video unavailable/],
    [{ error: "HTTP Error 429" }, /yt-dlp failed \(HTTP Error 429\)/],
    [{}, /no captions.*\.vtt/],
    [{ captions: "WEBVTT\n\n" }, /no |empty/],
  ])("%j fails with the reason, or goes to the model if there is one", async (video, reason) => {
    await expect(open(video).sources.read(SHORT)).rejects.toThrow(reason);
    expect((await open(video).sources.document(SHORT, { transcribe })).writtenBy).toBe("m");
  });

  test("an abort ends yt-dlp", async () => {
    const { ytDlp, sources } = open({ hangs: true });
    const controller = new AbortController();
    const reading = sources.read(SHORT, { signal: controller.signal });
    await vi.waitFor(() => expect(ytDlp.calls()).toHaveLength(1), 20_000);
    controller.abort(new Error("stopped"));
    await expect(reading).rejects.toThrow("stopped");
    await vi.waitFor(() => expect(() => process.kill(ytDlp.calls()[0].pid, 0)).toThrow(), 20_000);
  });
});

test("without yt-dlp the model transcribes, and with neither the user is told what to do", async () => {
  const env = { PATH: import.meta.dirname };
  expect((await testSources({ env }).document(SHORT, { transcribe })).markdown).toBe(`Heard at ${WATCH}`);
  const reading = testSources({ env }).read(SHORT);
  await expect(reading).rejects.toThrow(NotSetUpError);
  await expect(reading).rejects.toThrow(/yt-dlp.*\.vtt or \.srt/);
});

test("a channel or a playlist is no video", async () => {
  await expect(testSources().read("https://www.youtube.com/playlist?list=PL1")).rejects.toThrow("names no video");
});
