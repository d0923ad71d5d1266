// The Servers view's API. No server is started until the view is first opened.

import { randomUUID } from "node:crypto";
import { EventType } from "@ag-ui/core";
import { Hono } from "hono";
import * as z from "zod";
import type { Settings } from "../../config/settings.ts";
import type { Answer, Pause } from "../../core/tool.ts";
import type { ConfiguredServer } from "../../host/connections/connections.ts";
import type { Trace } from "../../host/connections/trace.ts";
import { byHand } from "../../host/scope.ts";
import type { Origin } from "../../runs/log.ts";
import { Job } from "./job.ts";
import type { Rack } from "./rack.ts";
import { type Api, bodyOf, runInput } from "./request.ts";

export interface ServersOptions {
  settings: Settings;
  servers: ConfiguredServer[];
  origin: Origin;
}

/** One JSON-RPC message, without secrets. */
export interface Message {
  server: string;
  direction: Parameters<Trace>[1];
  message: string;
}

/** What a server asks in the middle of a call. */
export interface Question {
  id: string;
  pause: Pause;
}

const flip = z.object({ server: z.string(), tool: z.string().optional(), isOn: z.boolean() });
const call = runInput(z.object({ server: z.string(), tool: z.string(), input: z.unknown() }));
const reply = z.object({ id: z.string(), approved: z.boolean(), values: z.record(z.string(), z.unknown()).optional() });

export function serversApi({ settings, servers, origin }: ServersOptions): Api {
  const jobs = new Set<Job>();
  const questions = new Map<string, (answer: Answer) => void>();
  let opened: Promise<Rack> | undefined;

  function open(): Promise<Rack> {
    opened ??= import("./rack.ts").then(({ Rack }) => new Rack(servers, settings, origin));
    return opened;
  }

  const routes = new Hono()
    .get("/", async (c) => c.json((await open()).view()))
    .post("/switch", async (c) => {
      const { server, tool, isOn } = await bodyOf(c, flip);
      (await open()).set(server, tool, isOn);
      return c.json({});
    })
    .post("/call", async (c) => {
      const { forwardedProps: asked, ...ids } = await bodyOf(c, call);
      const { gate, traces } = await open();
      const job = new Job(ids, async (caller, send) => {
        const tell = (name: string, value: unknown): void => send({ type: EventType.CUSTOM, name, value });
        const asking: string[] = [];
        const trace: Trace = (server, direction, message) => {
          if (server === asked.server) tell("message", { server, direction, message } satisfies Message);
        };
        function decide(pause: Pause): Promise<Answer> {
          const id = randomUUID();
          asking.push(id);
          tell("question", { id, pause } satisfies Question);
          return new Promise((resolve) => questions.set(id, resolve));
        }
        traces.add(trace);
        try {
          return await gate.call(`${asked.server}__${asked.tool}`, asked.input, byHand({ ...caller, decide }));
        } finally {
          traces.delete(trace);
          for (const id of asking) {
            questions.get(id)?.({ approved: false });
            questions.delete(id);
          }
        }
      });
      jobs.add(job);
      void job.ended.then(() => jobs.delete(job));
      return job.follow(() => job.stop());
    })
    .post("/answer", async (c) => {
      const { id, ...answer } = await bodyOf(c, reply);
      questions.get(id)?.(answer);
      return c.json({});
    });

  async function close(): Promise<void> {
    await Promise.all([...jobs].map((job) => job.stop()));
    await (await opened)?.close();
  }
  return { routes, close };
}
