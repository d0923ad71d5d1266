// A file in the working folder may have come with a download, so the addresses and commands in it need the user's agreement.
import path from "node:path";
import * as z from "zod";
import type { Places } from "../core/places.ts";
import { readStored, writeStored } from "../core/stored.ts";
import { sha256 } from "../core/text.ts";

const FORMAT = { version: 1, schema: z.object({ files: z.record(z.string(), z.string()) }) };

/** Asks whether the settings, each given as `name: value`, may be used. */
export type Agree = (file: string, settings: string[]) => Promise<boolean>;

interface Request {
  file: string;
  /** Each is agreed to apart, as only some commands need the servers. */
  part: "addresses" | "servers";
  settings: string[];
}

/** An agreement is remembered for that file and those settings; when they change, the user is asked again. */
export async function isTrusted(places: Places, { file, part, settings }: Request, agree?: Agree): Promise<boolean> {
  const store = path.join(places.config, "trusted.json");
  const files = readStored(store, FORMAT)?.files ?? {};
  const digest = sha256(settings.join("\n"));
  if (files[`${file} (${part})`] === digest) return true;
  if (!(await agree?.(file, settings))) return false;
  writeStored(store, FORMAT, { files: { ...files, [`${file} (${part})`]: digest } });
  return true;
}
