// The tools that the user has answered "always" for.
import path from "node:path";
import * as z from "zod";
import type { Places } from "../core/places.ts";
import { readStored, writeStored } from "../core/stored.ts";
import type { Remote } from "../core/tool.ts";

const FORMAT = {
  version: 1,
  schema: z.object({ always: z.array(z.object({ server: z.string(), tool: z.string(), fingerprint: z.string() })) }),
};

const fileIn = (places: Places): string => path.join(places.config, "approvals.json");
const stored = (places: Places): Remote[] => readStored(fileIn(places), FORMAT)?.always ?? [];

export function isRemembered(places: Places, { server, tool, fingerprint }: Remote): boolean {
  return stored(places).some((one) => one.server === server && one.tool === tool && one.fingerprint === fingerprint);
}

export function remember(places: Places, { server, tool, fingerprint }: Remote): void {
  const remote = { server, tool, fingerprint };
  if (!isRemembered(places, remote)) writeStored(fileIn(places), FORMAT, { always: [...stored(places), remote] });
}
