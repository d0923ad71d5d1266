import type { ServerContext } from "@modelcontextprotocol/server";
import { type Event, updateFor } from "../core/event.ts";

/** Sends a call's events as progress, and its notices to the log, where the client wants them. MCP wants a number that rises each time. */
export function progressTo({ mcpReq }: ServerContext): (event: Event) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = -1;
  let ended = 0;
  return (event) => {
    if (event.type === "item" && event.status !== "started") ended += 1;
    if (event.type === "notice") mcpReq.log("info", event.message).catch(() => {});
    const update = updateFor(event, ended);
    if (progressToken === undefined || !update) return;
    progress = Math.max(update.done ?? 0, progress + 0.001, 0);
    const params = { progressToken, progress, total: update.total, message: update.message };
    // A client that has gone is no reason to stop the work.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}
