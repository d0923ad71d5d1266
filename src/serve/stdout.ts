import { Writable } from "node:stream";

/** Sends what anyone writes to stdout, such as a served module's `console.log`, to stderr. `stream` is the real one. */
export function divertStdout(): { stream: Writable; restore(): void } {
  const { stdout } = process;
  const write = stdout.write.bind(stdout);
  // Node opens stderr on first use, and most servers never need it.
  stdout.write = (...args: unknown[]) => Reflect.apply(process.stderr.write, process.stderr, args);
  return {
    stream: new Writable({ decodeStrings: false, write: (chunk, _, done) => void write(chunk, done) }),
    restore() {
      stdout.write = write;
    },
  };
}
