// A run's events, gathered under the stages of the workflow.
import { type AGUIEvent, EventType } from "@ag-ui/core";
import type { ItemEvent } from "../../src/core/event.ts";
import type { Outcome } from "../../src/core/tool.ts";
import type { Shelf } from "../../src/serve/ui/desk.ts";

export interface Phase {
  title: string;
  stage: Shelf["stages"][number];
  /** By call id. One that is under way has no outcome. */
  calls: Map<string, Outcome | undefined>;
  /** Each source or query, as it last stood. */
  items: Map<string, ItemEvent & { call: string }>;
}

export function phasesOf(events: AGUIEvent[], stages: Shelf["stages"]): Phase[] {
  const phases: Phase[] = [];
  const byCall = new Map<string, Phase>();

  function begin(call: string, tool: string): void {
    const stage = stages.find(({ tools }) => tools.includes(tool));
    if (!stage) return;
    let phase = phases.at(-1);
    if (phase?.stage !== stage || (stage.isRounds && tool === stage.tools[0])) {
      const round = phases.filter((one) => one.stage === stage).length + 1;
      phase = {
        title: round > 1 ? `${stage.title}, round ${round}` : stage.title,
        stage,
        calls: new Map(),
        items: new Map(),
      };
      phases.push(phase);
    }
    phase.calls.set(call, undefined);
    byCall.set(call, phase);
  }

  for (const event of events) {
    if (event.type === EventType.TOOL_CALL_START) begin(event.toolCallId, event.toolCallName);
    if (event.type === EventType.TOOL_CALL_RESULT)
      byCall.get(event.toolCallId)?.calls.set(event.toolCallId, JSON.parse(String(event.content)));
    if (event.type === EventType.ACTIVITY_SNAPSHOT && event.activityType === "item") {
      const item = event.content as ItemEvent & { call: string };
      byCall.get(item.call)?.items.set(event.messageId, item);
    }
  }
  return phases;
}

/** How many items there will be, of which some have not begun. */
export function totalOf({ items }: Phase): number {
  const totals = new Map([...items.values()].map(({ call, total }) => [call, total]));
  return [...totals.values()].reduce((sum, total) => sum + total, 0);
}
