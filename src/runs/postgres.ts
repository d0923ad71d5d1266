// The run log's database for many machines.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { codeOf, messageOf, NovaError, UsageError } from "../core/errors.ts";
import { newerVersionError } from "../core/stored.ts";
import type { Dialect, Migration, Query, Sql, Statement } from "./sql.ts";

const DIALECT: Dialect = {
  serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
  among: (value) => `(SELECT json_array_elements_text(${value}::json))`,
};

/** It is each connection's application_name, so the server's own list of connections tells who is alive. */
const PROCESS = `nova ${crypto.randomUUID()}`;
const CONNECTIONS = 5;
/** How long work waits for a database that has gone away, as it does in a restart or a failover. */
const OUTAGE_MS = 60_000;
/** After a restart, the time that processes get to connect again before they count as dead. */
const RECONNECT = "10 seconds";
/**
 * A process that stalls inside a transaction would keep its run's row locked, and a machine that loses power would stay
 * in the list of connections for two hours.
 */
export const SESSION = `SET application_name = '${PROCESS}'; SET search_path = nova; SET idle_in_transaction_session_timeout = '10s';
  SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`;

/** For messages. It has no user, password or options. */
export function addressOf(url: string): string {
  const { protocol = "", host, pathname } = URL.parse(url.replace("@/", "@localhost/")) ?? {};
  if (!/^postgres(ql)?:$/.test(protocol))
    throw new UsageError(
      "NOVA_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with any #, / or ? in the password percent-encoded.",
    );
  return `postgres://${host}${pathname}`;
}

export function connectionOptions(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 15_000,
  };
}

function adviceOn(error: unknown): string {
  const [, database] = /^permission denied for database (.+)/.exec(messageOf(error)) ?? [];
  return database
    ? `Nova makes its own schemas, so its role needs: GRANT CREATE ON DATABASE ${database} TO ROLE_NAME`
    : "Check it, and NOVA_DATABASE_URL.";
}

export function databaseError(url: string, error: unknown, advice = adviceOn(error)): NovaError {
  if (error instanceof NovaError) return error;
  const reason = messageOf(error) || codeOf(error);
  return new NovaError(`${addressOf(url)}: the database cannot be used (${reason}). ${advice}`);
}

/** Of the server's own errors: a lost connection, a deadlock, too many connections, a shutdown, a standby, a stall. */
function mayPass(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || /^(08|40|53300|57P|25006|25P03)/.test(error.code ?? "");
}

const names = new Map<string, string>();

/** A named statement is parsed and planned once on each connection. */
function nameOf(text: string): string {
  return names.getOrInsert(text, `nova${names.size}`);
}

async function inTransaction<T>(pool: pg.Pool, work: (query: Query) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const result = await work((text, values) => client.query({ text, values, name: values && nameOf(text) }));
    await client.query("COMMIT");
    client.release();
    return result;
  } catch (error) {
    // Closing the connection rolls back.
    client.release(true);
    throw error;
  }
}

function migrate(pool: pg.Pool, url: string, migrations: Migration[]): Promise<void> {
  return inTransaction(pool, async (query) => {
    const value = async (text: string): Promise<unknown> => Object.values((await query(text)).rows[0] ?? {})[0];
    await query("SELECT pg_advisory_xact_lock(hashtext('nova migrations'))");
    // Even IF NOT EXISTS needs the right to create, which a role may have lost since.
    if (!(await value("SELECT to_regnamespace('nova')"))) await query("CREATE SCHEMA nova");
    if (!(await value("SELECT to_regclass('nova.format')"))) await query("CREATE TABLE format AS SELECT 0 AS version");
    const version = Number(await value("SELECT version FROM format"));
    if (version > migrations.length) throw newerVersionError(addressOf(url), version, migrations.length);
    for (const migration of migrations.slice(version)) await query(migration(DIALECT));
    if (version < migrations.length) await query("UPDATE format SET version = $1", [migrations.length]);
  });
}

/** PostgreSQL's text cannot hold NUL. JSON never has one, so this touches only names and plain text. */
function sendable([text, ...values]: Statement): [string, unknown[]] {
  return [text, values.map((value) => (typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value))];
}

/** It is never closed: one serves the whole process, and lets the process end. */
export async function openPostgres(url: string, migrations: Migration[]): Promise<Sql> {
  addressOf(url);
  const pool = new pg.Pool({
    ...connectionOptions(url),
    max: CONNECTIONS,
    allowExitOnIdle: true,
    pipeline: true,
    // A connection that breaks also fails the query that is using it, which is where that is handled.
    onConnect: (client) => client.on("error", () => {}).query(SESSION),
  }).on("error", () => {});

  async function patiently<T>(work: () => Promise<T>): Promise<T> {
    const end = Date.now() + OUTAGE_MS;
    for (let wait = 50; ; wait = Math.min(wait * 2, 1000)) {
      try {
        return await work();
      } catch (error) {
        if (!mayPass(error) || Date.now() > end) throw databaseError(url, error);
      }
      await sleep(wait);
    }
  }

  async function rows<Row>(...statement: Statement): Promise<Row[]> {
    return (await patiently(() => pool.query(...sendable(statement)))).rows;
  }

  await migrate(pool, url, migrations).catch((error) => Promise.reject(databaseError(url, error)));
  return {
    ...DIALECT,
    process: PROCESS,
    rows,
    guarded: (guard, rest, last) =>
      patiently(() =>
        inTransaction(pool, async (query) => {
          if ((await query(...sendable(guard))).rows.length === 0) return false;
          await Promise.all(rest.map((statement) => query(...sendable(statement))));
          await last?.(query);
          return true;
        }),
      ),
    async living(processes) {
      const found = await rows<{ name: string }>(
        `SELECT name FROM json_array_elements_text($1::json) name
         WHERE name IN (SELECT application_name FROM pg_stat_activity) OR pg_postmaster_start_time() > now() - $2::interval`,
        JSON.stringify(processes),
        RECONNECT,
      );
      return found.map(({ name }) => name);
    },
    close() {},
  };
}
