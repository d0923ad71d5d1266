import type { VNode } from "preact";
import type { Message } from "../../src/serve/ui/servers.ts";
import { Json } from "../parts/code.tsx";

export function Messages({ messages }: { messages: Message[] }): VNode | null {
  if (messages.length === 0) return null;
  return (
    <section class="stack tight" aria-label="Messages">
      <h3 class="label">Messages</h3>
      <ol class="stack tight">
        {messages.map(({ server, direction, message }, at) => (
          <li key={at} class={`message ${direction}`}>
            <small>{direction === "sent" ? `Sent to ${server}` : `Received from ${server}`}</small>
            <Json value={JSON.parse(message)} />
          </li>
        ))}
      </ol>
    </section>
  );
}
