import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, NovaError } from "../../core/errors.ts";
import { checkUnder } from "../../core/root.ts";
import type { Context } from "../../core/tool.ts";
import { insideOf } from "../../host/context.ts";
import { databaseUrlOf } from "../../runs/open.ts";
import { readBriefText } from "../brief/brief.ts";
import { STATE_FOLDER } from "../names.ts";
import type { Setup } from "../setup.ts";
import { Folder } from "./folder.ts";
import { tryLock } from "./lock.ts";

const POLL_MS = 100;

interface Hold {
  folder: Folder;
  unlock: () => void;
  users: number;
}

/** By real path. The tools of one process share a folder; another process waits its turn. */
const holds = new Map<string, Hold>();

/** A host's model passes `~` on as the user typed it, with no shell to expand it. */
export function resolveFolder(root: string, given: string): string {
  return path.resolve(
    root,
    given.replace(/^~(?=$|[/\\])/, () => homedir()),
  );
}

function lock(folder: string): (() => void) | undefined {
  try {
    return tryLock(path.join(folder, STATE_FOLDER, "lock"));
  } catch (error) {
    throw new NovaError(
      `${folder}: Nova keeps its work in ${STATE_FOLDER}/ here, but cannot write there (${messageOf(error)}).`,
    );
  }
}

function tryHold(key: string, open: () => Folder): Hold | undefined {
  const unlock = holds.has(key) ? undefined : lock(key);
  try {
    if (unlock) holds.set(key, { folder: open(), unlock, users: 0 });
  } catch (error) {
    unlock?.();
    throw error;
  }
  return holds.get(key);
}

export async function withFolder<T>(
  setup: Setup,
  given: string,
  context: Context,
  work: (folder: Folder) => Promise<T>,
): Promise<T> {
  const folder = resolveFolder(setup.root, given);
  if (setup.confined) checkUnder(setup.root, folder);
  const briefText = await readBriefText(folder);
  const key = realpathSync(folder);
  const open = (): Folder => new Folder(folder, setup, briefText);
  const waiting = {
    signal: context.signal,
    onWait: () =>
      context.emit({ type: "notice", message: `Another run is working in ${folder}. Waiting for it to finish.` }),
  };
  const held = (): Promise<T> =>
    withHold(key, open, waiting, (opened) => {
      opened.useBrief(briefText);
      return work(opened);
    });

  const url = databaseUrlOf(setup.settings);
  if (!url) return held();
  const { withFolderLock } = await import("../../runs/folder-lock.ts");
  return withFolderLock(url, key, { ...waiting, onLost: (error) => insideOf(context).journal.abandon(error) }, held);
}

async function withHold<T>(
  key: string,
  open: () => Folder,
  { signal, onWait }: { signal: AbortSignal; onWait(): void },
  work: (folder: Folder) => Promise<T>,
): Promise<T> {
  let hold = tryHold(key, open);
  if (!hold) onWait();
  while (!hold) {
    await sleep(POLL_MS, undefined, { signal });
    hold = tryHold(key, open);
  }

  hold.users += 1;
  try {
    return await work(hold.folder);
  } finally {
    hold.users -= 1;
    if (hold.users === 0) {
      holds.delete(key);
      const closing = hold.folder.close();
      hold.unlock();
      await closing;
    }
  }
}
