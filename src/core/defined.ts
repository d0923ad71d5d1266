// A run records the module that defines it, and `nova resume` imports that module again. It may be a whole program,
// which must not start its own work a second time.
import { fileURLToPath } from "node:url";

interface Loading {
  /** The command is importing a user's module. */
  depth: number;
  /** It is doing so only to find a stored run's definition. */
  recovery?: { name: string; found: { name: string }[]; stop(): void };
}

/** Registered, as the user's module may import another copy of the package. */
const LOADING = Symbol.for("nova.loading");
const shared = globalThis as { [LOADING]?: Loading };
shared[LOADING] ??= { depth: 0 };
const loading = shared[LOADING];

/** The file of the code that called `callee`. */
export function callerOf(callee: (...args: never[]) => unknown): string | undefined {
  const { prepareStackTrace } = Error;
  const holder: { stack?: string } = {};
  Error.prepareStackTrace = (_, [site]) => site?.getFileName() ?? undefined;
  Error.captureStackTrace(holder, callee);
  const file = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  return file?.startsWith("file:") ? fileURLToPath(file) : file;
}

/** Lets a definition be found although its module does not export it. */
export function defined<T extends { name: string }>(definition: T): T {
  if (isLoading()) loading.recovery?.found.push(definition);
  return definition;
}

export function isLoading(): boolean {
  return loading.depth > 0;
}

export async function whileLoading<T>(load: () => Promise<T>): Promise<T> {
  loading.depth += 1;
  try {
    return await load();
  } finally {
    loading.depth -= 1;
  }
}

/** Where a program is imported only for its definitions, it goes no further than its first run. */
export async function stopIfRecovering(name: string): Promise<void> {
  const { recovery } = loading;
  if (!recovery || !(isLoading() || recovery.name === name)) return;
  recovery.stop();
  await new Promise(() => {});
}

/** Gives what `load` defines until it ends, or comes to its first run. `name` is the one that is wanted. */
export async function definitionsIn(name: string, load: () => Promise<unknown>): Promise<{ name: string }[]> {
  const found: { name: string }[] = [];
  const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
  loading.recovery = { name, found, stop };
  await whileLoading(() => Promise.race([load(), stopped]));
  return found;
}
