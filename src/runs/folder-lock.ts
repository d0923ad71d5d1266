// A file system that several machines share may ignore file locks, so the database says who has a research folder.
import pg from "pg";
import { NovaError } from "../core/errors.ts";
import { connectionOptions, databaseError, SESSION } from "./postgres.ts";

export interface LockUser {
  signal: AbortSignal;
  onWait(): void;
  /** The lock is gone, or could not be had, so another machine may have the folder. It is no fault of the run's. */
  onLost(error: Error): void;
}

interface Lock {
  client: pg.Client;
  taken: Promise<void>;
  users: Set<LockUser>;
}

/** The runs of one process share a folder, and so its lock. */
const locks = new Map<string, Lock>();

function open(url: string, folder: string): Lock {
  const [client, users] = [new pg.Client(connectionOptions(url)), new Set<LockUser>()];
  function lose(error: Error): Error {
    if (locks.get(folder)?.client === client) locks.delete(folder);
    for (const { onLost } of users) onLost(error);
    return error;
  }
  client.on("error", () =>
    lose(new NovaError(`${folder}: its lock was lost with the connection to the database. Run it again to go on.`)),
  );
  async function take(): Promise<void> {
    await client.connect();
    await client.query(SESSION);
    const { rows } = await client.query("SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS got", [folder]);
    if (rows[0].got) return;
    for (const { onWait } of users) onWait();
    await client.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [folder]);
  }
  return { client, users, taken: take().catch((error) => Promise.reject(lose(databaseError(url, error)))) };
}

/** The lock is a connection's, so the server lifts it when this process dies or is cut off. */
export async function withFolderLock<T>(
  url: string,
  folder: string,
  user: LockUser,
  work: () => Promise<T>,
): Promise<T> {
  user.signal.throwIfAborted();
  const lock = locks.getOrInsertComputed(folder, () => open(url, folder));
  lock.users.add(user);
  try {
    await new Promise((resolve, reject) => {
      user.signal.addEventListener("abort", () => reject(user.signal.reason));
      lock.taken.then(resolve, reject);
    });
    return await work();
  } finally {
    lock.users.delete(user);
    if (lock.users.size === 0) {
      if (locks.get(folder) === lock) locks.delete(folder);
      await lock.client.end();
    }
  }
}
