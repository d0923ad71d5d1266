// Nova's events in AG-UI's terms: https://docs.ag-ui.com/concepts/events
import { type AGUIEvent, EventType } from "@ag-ui/core";
import type { Event } from "../../core/event.ts";
import type { Result } from "../../host/gate.ts";

export interface RunIds {
  threadId: string;
  runId: string;
}

export function agUiEvents(event: Event): AGUIEvent[] {
  const { call = "" } = event;
  const activity = (id: string, content: object): AGUIEvent[] => [
    { type: EventType.ACTIVITY_SNAPSHOT, messageId: `${call} ${id}`, activityType: event.type, content },
  ];
  switch (event.type) {
    case "tool-start":
      return [
        { type: EventType.TOOL_CALL_START, toolCallId: call, toolCallName: event.tool },
        { type: EventType.TOOL_CALL_ARGS, toolCallId: call, delta: JSON.stringify(event.input ?? {}) },
        { type: EventType.TOOL_CALL_END, toolCallId: call },
      ];
    case "tool-end": {
      const content = JSON.stringify(event.outcome);
      return [{ type: EventType.TOOL_CALL_RESULT, messageId: `${call} result`, toolCallId: call, content }];
    }
    case "item":
      return activity(`item ${event.item}`, event);
    case "progress":
      return activity("progress", event);
    case "text":
      return [{ type: EventType.TEXT_MESSAGE_CHUNK, messageId: `${call} text`, delta: event.delta }];
    case "thought":
      return [{ type: EventType.REASONING_MESSAGE_CHUNK, messageId: `${call} thought`, delta: event.delta }];
    default:
      return [{ type: EventType.CUSTOM, name: event.type, value: event }];
  }
}

/** A pause is an interrupt, whose id is that of the stored run. */
export function lastEvent(result: Result, ids: RunIds): AGUIEvent {
  const finished = { type: EventType.RUN_FINISHED, ...ids } as const;
  switch (result.status) {
    case "done":
      return { ...finished, outcome: { type: "success" }, result: result.output ?? undefined };
    case "cancelled":
      return { ...finished, outcome: { type: "cancelled" } };
    case "paused": {
      const { kind, question } = result.pause;
      const interrupts = [{ id: result.run ?? "", reason: kind, message: question }];
      return { ...finished, outcome: { type: "interrupt", interrupts } };
    }
    default:
      return { type: EventType.RUN_ERROR, code: result.status, message: result.error };
  }
}
