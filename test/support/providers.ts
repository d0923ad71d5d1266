import type { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";

/** Starts the mock for this test, and gives the `providers` setting that sends every provider's calls to it. */
export async function startAsEveryProvider(mock: LLMock): Promise<Record<string, { url: string }>> {
  await mock.start();
  onTestFinished(() => mock.stop());
  const v1 = { url: `${mock.url}/v1` };
  return { google: { url: `${mock.url}/v1beta` }, anthropic: v1, openai: v1, ollama: v1, "openai-compatible": v1 };
}
