import path from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type { Places } from "../core/places.ts";
import { readIfThere, writeWhole } from "../core/stored.ts";
import type { Config } from "./schema.ts";

/** Sets one value in the user's own nova.json, keeping its comments and layout. Gives the file's path. */
export function saveSetting<Name extends keyof Config>(places: Places, name: Name, value: Config[Name]): string {
  const file = path.join(places.config, "nova.json");
  const text = readIfThere(file) ?? "{}\n";
  const edits = modify(text, [name], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  writeWhole(file, applyEdits(text, edits), { durable: true });
  return file;
}
