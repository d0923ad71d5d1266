import path from "node:path";
import type { Places } from "../core/places.ts";
import type { RunLog } from "./log.ts";

export async function openRunLog(places: Places): Promise<RunLog> {
  const { RunLog } = await import("./log.ts");
  return new RunLog(path.join(places.data, "runs.db"));
}
