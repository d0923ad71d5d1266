import { statSync, truncateSync } from "node:fs";
import { isBusy, isDamaged, openDatabase } from "../../core/sqlite.ts";

/**
 * Takes an exclusive lock, or gives nothing if another process has it; the result lets it go. The lock is SQLite's,
 * and so the system's, which lifts it the moment that its holder dies: a killed run leaves no stale lock to wait out.
 */
export function tryLock(file: string): (() => void) | undefined {
  const database = openDatabase(file, { waitMs: 0 });
  try {
    database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return () => database.close();
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    if (!isDamaged(error) || statSync(file).size === 0) throw error;
    // It holds nothing, so whatever was written there can go.
    truncateSync(file);
    return tryLock(file);
  }
}
