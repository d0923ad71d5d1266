// A scripted model on the wire. aimock speaks each provider's format; the script sees only the step and the prompt.
import { LLMock } from "@copilotkit/aimock";
import { startAsEveryProvider } from "./providers.ts";

export type Step = "questions" | "queries" | "judge" | "synthesis" | "transcribe";

export interface Asked {
  step: Step;
  /** The first of the user's turns. */
  prompt: string;
  isRepair: boolean;
  at: number;
}

/** An object is sent as JSON, unless it is aimock's form of an HTTP error. `undefined` leaves it to `sensible`. */
export type Script = (asked: Asked) => unknown;

const STEPS: Record<string, Step> = { plan: "questions", write: "queries", judge: "judge", choose: "synthesis" };

export function passagesIn(prompt: string): { id: string; source: string; text: string }[] {
  const matches = prompt.matchAll(/<passage id="(\w+)" source="([^"]*)"[^>]*>\n([\s\S]*?)\n<\/passage>/g);
  return Array.from(matches, ([, id = "", source = "", text = ""]) => ({ id, source, text }));
}

/** What a plain and honest model would say. */
export function sensible({ step, prompt }: Pick<Asked, "step" | "prompt">): object {
  const lines = (pattern: RegExp): string[][] => Array.from(prompt.matchAll(pattern), (match) => match.slice(1));
  switch (step) {
    case "questions":
      return {
        sections: lines(/^(s\d+): (.*)/gm).map(([id, topic]) => ({ id, questions: [`What is known of ${topic}?`] })),
      };
    case "queries":
      return {
        queries: lines(/^(g\d+): (.*?)(?: \(in: .*)?$/gm).map(([gap, text]) => ({
          gap,
          query: `${text} take ${lines(/^- /gm).length}`,
        })),
      };
    case "judge":
      return { results: lines(/<result id="(\w+)"/g).map(([id]) => ({ id, reason: "On the subject", rating: 2 })) };
    default: {
      const summary = [{ text: "The first passage answers it.", cites: ["p1"] }];
      return {
        picks: passagesIn(prompt)
          .slice(0, 2)
          .map(({ id }) => ({ id, answers: [1] })),
        disagreements: [],
        summary,
      };
    }
  }
}

export interface MockModel {
  mock: LLMock;
  asked: Asked[];
  /** The settings that point every provider at it. */
  config: { providers: Record<string, { url: string }> };
}

export async function startModel(script: Script = () => undefined): Promise<MockModel> {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  const asked: Asked[] = [];
  mock.on({ predicate: () => true }, async ({ messages }) => {
    const texts = (role: string): string[] =>
      messages
        .filter((one) => one.role === role)
        .map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content)));
    const [instructions = ""] = [...texts("system"), ...texts("developer")];
    const step = STEPS[/^You (\w+)/.exec(instructions)?.[1] ?? ""] ?? "transcribe";
    const one = { step, prompt: texts("user")[0] ?? "", isRepair: texts("user").length > 1, at: Date.now() };
    asked.push(one);
    const reply = (await script(one)) ?? sensible(one);
    if (typeof reply === "object" && ("error" in reply || "content" in reply)) return reply as never;
    return { content: typeof reply === "string" ? reply : JSON.stringify(reply) };
  });
  const providers = await startAsEveryProvider(mock);
  return { mock, asked, config: { providers } };
}
