// The Research view's API.
import path from "node:path";
import { type Context, Hono } from "hono";
import * as z from "zod";
import { UsageError } from "../../core/errors.ts";
import { checkUnder } from "../../core/root.ts";
import { notDropped } from "../../research/folder/dropped.ts";
import { SourceStore } from "../../research/folder/store.ts";
import { type StoredSource, storedSources } from "../../research/verify/stored.ts";
import { action, perform, type ResearchOptions } from "./actions.ts";
import { hasBrief, saveBrief } from "./briefs.ts";
import { deskOf, shelfOf } from "./desk.ts";
import { sourceIn, textOf } from "./dossier.ts";
import type { Finder } from "./finder.ts";
import { Job } from "./job.ts";
import { type Api, bodyOf, runInput } from "./request.ts";

const edit = z.object({ text: z.string(), base: z.string().optional(), isNew: z.boolean().optional() });

const sourcesIn = (folder: string): StoredSource[] => storedSources(folder).filter(notDropped(folder));

export function researchApi(options: ResearchOptions): Api {
  const { root, setup } = options;
  const jobs = new Map<string, Job>();
  let finder: Finder | undefined;

  function folderOf({ req }: Context): string {
    const given = req.query("folder") ?? ".";
    const folder = path.resolve(root, given);
    try {
      checkUnder(root, folder);
    } catch {
      throw new UsageError(`${given} is outside the folder that nova ui was started on.`);
    }
    return folder;
  }

  const routes = new Hono()
    .get("/shelf", (c) => c.json(shelfOf(root, setup)))
    .get("/desk", async (c) => {
      const folder = folderOf(c);
      return c.json(await deskOf(folder, jobs.get(folder)?.isRunning ?? false, c.req.query("since")));
    })
    .post("/brief", async (c) => {
      const { text, base, isNew } = await bodyOf(c, edit);
      const folder = folderOf(c);
      if (isNew && hasBrief(folder)) throw new UsageError("That folder has a brief already. Choose another name.");
      const saved = await saveBrief(folder, text, base);
      return c.json({ ...saved, folder: path.relative(root, folder).replaceAll(path.sep, "/") || "." });
    })
    .get("/source", (c) => {
      const folder = folderOf(c);
      const { document } = new SourceStore(folder).get(sourceIn(folder, c.req.query("id")).id);
      if (!document) throw new UsageError("Its stored text has been changed or removed. Run the research again.");
      return c.json(textOf(document));
    })
    .post("/find", async (c) => {
      const { query } = await bodyOf(c, z.object({ query: z.string() }));
      const { Finder } = await import("./finder.ts");
      finder ??= new Finder();
      return c.json(finder.find(sourcesIn(folderOf(c)), query));
    })
    .post("/verify", async (c) => {
      const { draft } = await bodyOf(c, z.object({ draft: z.string() }));
      const { verify } = await import("../../research/verify/verify.ts");
      const folder = folderOf(c);
      return c.json(verify(draft, path.join(folder, "draft.md"), folder, sourcesIn(folder)));
    })
    .get("/export", async (c) => c.json(await (await import("./export.ts")).exportedPage(folderOf(c))))
    .post("/run", async (c) => {
      const { forwardedProps: asked, ...ids } = await bodyOf(c, runInput(action));
      const folder = folderOf(c);
      if (asked.action !== "follow") {
        if (jobs.get(folder)?.isRunning) throw new UsageError("A run is under way in this folder. Wait, or stop it.");
        jobs.set(folder, new Job(ids, (caller) => perform(options, folder, asked, caller)));
      }
      const job = jobs.get(folder);
      if (!job) throw new UsageError("No run has been started in this folder.");
      return job.follow();
    })
    .post("/stop", async (c) => {
      await jobs.get(folderOf(c))?.stop();
      return c.json({});
    });

  async function close(): Promise<void> {
    await Promise.all([...jobs.values()].map((job) => job.stop()));
    finder?.close();
  }
  return { routes, close };
}
