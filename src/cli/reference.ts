import { program } from "./program.ts";

const INTRODUCTION = `# Commands

\`npm run generate\` writes this page from the program.

Results go to stdout, and progress to stderr. With \`--json\`, stdout holds one JSON value, which has \`error\` if the command
failed. Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 paused, 130 interrupted.
`;

/** docs/commands.md. */
export function commandReference(): string {
  const sections = program().commands.map((command) => {
    const help = command.configureHelp({ helpWidth: 110 }).helpInformation();
    return `## nova ${command.name()}\n\n\`\`\`text\n${help}\`\`\`\n`;
  });
  return [INTRODUCTION, ...sections].join("\n");
}
