// The run log's database on one machine.
import { chmodSync } from "node:fs";
import { codeOf, messageOf, NovaError } from "../core/errors.ts";
import {
  type Database,
  formatVersion,
  isDamaged,
  openDatabase,
  type Statement as Prepared,
  prepare,
  transaction,
  useWriteAheadLog,
} from "../core/sqlite.ts";
import { newerVersionError } from "../core/stored.ts";
import type { Dialect, Migration, Sql, Statement } from "./sql.ts";

const DIALECT: Dialect = { serial: "INTEGER PRIMARY KEY", among: (value) => `(SELECT value FROM json_each(${value}))` };

/** A server in a container gets its dead predecessor's pid, so that alone cannot name a process. */
const PROCESS = `${process.pid}-${performance.timeOrigin}`;

function isAlive(name: string): boolean {
  const pid = Number.parseInt(name, 10);
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function failure(file: string, verb: string, error: unknown): NovaError {
  if (error instanceof NovaError) return error;
  const advice = isDamaged(error)
    ? "Move it away to start a new one."
    : "Free some space or let Nova write there, and `nova resume` goes on with any run that was cut short. NOVA_HOME names another folder.";
  return new NovaError(`${file}: the run log cannot be ${verb} (${messageOf(error)}). ${advice}`);
}

function migrated(file: string, migrations: Migration[]): Database {
  const database = openDatabase(file);
  try {
    if (formatVersion(database) > migrations.length)
      throw newerVersionError(file, formatVersion(database), migrations.length);
    useWriteAheadLog(database);
    if (formatVersion(database) === migrations.length) return database;
    chmodSync(file, 0o600);
    transaction(database, () => {
      for (const migration of migrations.slice(formatVersion(database))) database.exec(migration(DIALECT));
      database.exec(`PRAGMA user_version = ${migrations.length}`);
    });
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function openSqlite(file: string, migrations: Migration[]): Sql {
  function explained<T>(verb: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw failure(file, verb, error);
    }
  }
  const database = explained("opened", () => migrated(file, migrations));
  const prepared = new Map<string, Prepared<unknown>>();

  function run<Row>([text, ...values]: Statement): Row[] {
    const statement = prepared.getOrInsertComputed(text, () => prepare(database, text.replaceAll("$", "?")));
    return statement.all(...values) as Row[];
  }

  return {
    ...DIALECT,
    process: PROCESS,
    rows: async (...statement) => explained("used", () => run(statement)),
    guarded: async (guard, rest) =>
      explained("written", () =>
        transaction(database, () => {
          const hasPassed = run(guard).length > 0;
          if (hasPassed) rest.forEach(run);
          return hasPassed;
        }),
      ),
    living: async (processes) => processes.filter(isAlive),
    close: () => database.close(),
  };
}
