/** A failure that Nova expects. Its message says what failed, on what, and what to do next, and is shown as it is. */
export class NovaError extends Error {
  override name = "NovaError";
}

/** The user's command or input is at fault, so trying again unchanged cannot help. */
export class UsageError extends NovaError {
  override name = "UsageError";
}

/** A service that the job needs has not been set up. The message says how to do so. */
export class NotSetUpError extends NovaError {
  override name = "NotSetUpError";
}

/** A file that Nova keeps its work in cannot be used. Going on would lose work, or pay for what cannot be kept. */
export class StateError extends NovaError {
  override name = "StateError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Libraries wrap a network error in layers of their own. */
export function rootCauseOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCauseOf(error.cause) : error;
}
