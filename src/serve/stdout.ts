import { Writable } from "node:stream";

/** Sends what anyone writes to stdout, such as a served module's `console.log`, to stderr. `stream` is the real one. */
export function divertStdout(): { stream: Writable; restore(): void } {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  return {
    stream: new Writable({ decodeStrings: false, write: (chunk, _, done) => void write(chunk, done) }),
    restore() {
      stdout.write = write;
    },
  };
}
