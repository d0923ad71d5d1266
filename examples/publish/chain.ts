// nova serve examples/publish/chain.ts:publish --model PROVIDER:NAME
import { appendFile } from "node:fs/promises";
import { chain } from "nova-agent";
import { support } from "../support-bot/bot.ts";

export const publish = chain({
  name: "publish",
  description: "Draft an answer from the handbook and, once it is approved, add it to answers.md.",
  async run(question, context) {
    const draft = await context.call(support, { input: question });
    if (!(await context.confirm(`Publish this?\n${draft}`))) return "Not published.";
    const author = await context.ask("Under whose name?");
    // This function runs again after each pause. A step does not.
    await context.step("append", () => appendFile("answers.md", `## ${question}\n\n${draft}\n\n— ${author}\n\n`));
    return draft;
  },
});
