import { type AGUIEvent, EventType, type RunFinishedEvent } from "@ag-ui/core";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/core/errors.ts";

export interface Events {
  events: AGUIEvent[];
  isRunning: boolean;
  /** Why the run failed, or could not be started or followed. */
  error?: string;
  finished?: RunFinishedEvent;
  /** Leaves the run that was being followed. */
  start(props: object): Promise<void>;
  leave(): void;
}

type State = Omit<Events, "start" | "leave">;

function withEvent(state: State, event: AGUIEvent): State {
  // A snapshot holds all that the one before it did.
  if (event.type === EventType.STATE_SNAPSHOT) return { ...state, events: [event] };
  const events = [...state.events, event];
  if (event.type === EventType.RUN_ERROR) return { ...state, events, error: event.message };
  return event.type === EventType.RUN_FINISHED ? { ...state, events, finished: event } : { ...state, events };
}

/** The events of one AG-UI run at a time. */
export function useEvents(path: string): Events {
  const [state, setState] = useState<State>({ events: [], isRunning: false });
  const following = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => following.current?.abort(), []);

  async function start(props: object): Promise<void> {
    following.current?.abort();
    following.current = new AbortController();
    const { signal } = following.current;
    setState({ events: [], isRunning: true });
    const add = (event: AGUIEvent): void => setState((last) => withEvent(last, event));
    // AG-UI's client takes longer to start than the rest of the page, and reading needs none of it.
    const { stream } = await import("../stream.ts");
    const error = await stream(path, props, add, signal).then(() => undefined, messageOf);
    if (!signal.aborted) setState((last) => ({ ...last, error: last.error ?? error, isRunning: false }));
  }

  function leave(): void {
    following.current?.abort();
    setState((last) => ({ ...last, isRunning: false }));
  }
  return { ...state, start, leave };
}

/** The values of Nova's own events of that name. */
export function customValues<T>(events: AGUIEvent[], name: string): T[] {
  return events.flatMap((event) => (event.type === EventType.CUSTOM && event.name === name ? [event.value as T] : []));
}
