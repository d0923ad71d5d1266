// How much longer does research take when its pages come from slow hosts than when they come from disk?
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { folderWith, median, nova } from "./command.ts";

const HOSTS = 8;
const DELAY_MS = 300;
const OUTLINE = "# News\n\n## Elections\n\n## Electric cars\n\n## Football transfers\n\n## Sources\n\n";

const saved = path.join(process.argv[2] ?? "", "pages", "wcxb");
const pages = readdirSync(saved)
  .filter((name) => name.endsWith(".gz"))
  .slice(0, 400)
  .map((name) => gunzipSync(readFileSync(path.join(saved, name))).toString());

const servers = Array.from({ length: HOSTS }, () =>
  createServer(({ url = "" }, response) => {
    setTimeout(() => response.setHeader("content-type", "text/html").end(pages[Number(url.slice(1))]), DELAY_MS);
  }).listen(0, "127.0.0.1"),
);
await Promise.all(servers.map((server) => once(server, "listening")));
const hosts = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`);
const allowed = hosts.flatMap((host) => ["--allow-host", host]);

console.log("| Pages | From disk | From 8 hosts | Difference | Second run |\n| --- | --- | --- | --- | --- |");
for (const size of [40, 400]) {
  const some = pages.slice(0, size);
  const files = {
    "article_guideline.md": `${OUTLINE}- pages/\n`,
    ...Object.fromEntries(some.map((html, at) => [`pages/${at}.html`, html])),
  };
  const linked = {
    "article_guideline.md": OUTLINE + some.map((_, at) => `- http://${hosts[at % HOSTS]}/${at}\n`).join(""),
  };
  const times: Record<"disk" | "web" | "again", number[]> = { disk: [], web: [], again: [] };
  for (let repeat = 0; repeat < 3; repeat++) {
    const folder = folderWith(linked);
    times.disk.push((await nova(["research", folderWith(files)])).ms);
    times.web.push((await nova(["research", folder, ...allowed])).ms);
    times.again.push((await nova(["research", folder, ...allowed])).ms);
  }
  const [disk, web, again] = [median(times.disk), median(times.web), median(times.again)];
  console.log(`| ${size} | ${[disk, web, web - disk, again].map((ms) => `${(ms / 1000).toFixed(2)} s`).join(" | ")} |`);
}
for (const server of servers) server.close();
