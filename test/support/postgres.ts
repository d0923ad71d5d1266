// PostgreSQL and nginx on loopback. NOVA_TEST_SERVERS is the folder that holds `initdb`, `postgres` and `nginx`.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const FOLDER = process.env.NOVA_TEST_SERVERS ?? "";
export const hasServers = FOLDER !== "";

/** Neither runs as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

function folderFor(server: string): string {
  // Root's own temporary folder may be closed to others.
  const folder = mkdtempSync(path.join(NOBODY ? "/tmp" : tmpdir(), `nova-${server}-`));
  if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid);
  return folder;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function untilItAnswers(child: ChildProcess, ask: () => Promise<unknown>): Promise<void> {
  for (;;) {
    try {
      await ask();
      return;
    } catch (error) {
      if (child.exitCode !== null) throw error;
      await sleep(50);
    }
  }
}

async function stopped(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  if (child.exitCode === null && child.kill(signal)) await once(child, "exit");
}

export async function query(url: string, text: string, ...values: unknown[]) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

/** Its settings are the defaults, so each commit goes to the disk. */
export async function startPostgres() {
  const [data, port] = [folderFor("postgres"), await freePort()];
  const options = { ...NOBODY, cwd: data };
  const init = ["-D", data, "-U", "nova", "--auth=trust", "--no-sync", "--locale=C", "-E", "UTF8"];
  execFileSync(path.join(FOLDER, "initdb"), init, options);
  const urlOf = (database: string): string => `postgres://nova:s3cret@127.0.0.1:${port}/${database}`;
  let child: ChildProcess;
  let databases = 0;

  async function start(): Promise<void> {
    const args = ["-D", data, "-h", "127.0.0.1", "-p", `${port}`, "-k", ""];
    child = spawn(path.join(FOLDER, "postgres"), args, { ...options, stdio: "ignore" });
    await untilItAnswers(child, () => query(urlOf("postgres"), "SELECT 1"));
  }

  await start();
  return {
    pid: () => child.pid,
    /** The address of a new, empty one. */
    async database(): Promise<string> {
      const name = `test${++databases}`;
      await query(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    /** With no clean shutdown, so it recovers from its write-ahead log. */
    async crash(downMs: number): Promise<void> {
      await stopped(child, "SIGQUIT");
      await sleep(downMs);
      await start();
    },
    async stop(): Promise<void> {
      await stopped(child, "SIGQUIT");
      rmSync(data, { recursive: true, force: true });
    },
  };
}

/** A plain round-robin balancer. */
export async function startNginx(ports: number[]): Promise<{ url: string; stop(): Promise<void> }> {
  const [folder, port] = [folderFor("nginx"), await freePort()];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    path.join(folder, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      upstream nova { ${ports.map((one) => `server 127.0.0.1:${one} fail_timeout=1s;`).join(" ")} }
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass http://nova; proxy_http_version 1.1; proxy_set_header Host $http_host; proxy_buffering off; }
      }
    }`,
  );
  const child = spawn(path.join(FOLDER, "nginx"), ["-p", folder, "-c", "nginx.conf", "-e", "errors"], {
    ...NOBODY,
    stdio: "ignore",
  });
  await untilItAnswers(child, () => fetch(`http://127.0.0.1:${port}/health`));
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    async stop() {
      await stopped(child, "SIGTERM");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
