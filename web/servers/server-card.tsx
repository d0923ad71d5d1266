// One server's part of the ledger.
import type { VNode } from "preact";
import type { ServerView, ToolView } from "../../src/serve/ui/rack.ts";
import { count, number, percent } from "../format.ts";
import { Few } from "../parts/few.tsx";
import { OutsideLink } from "../parts/link.tsx";
import { Notice } from "../parts/notice.tsx";
import { Status } from "../parts/status.tsx";
import { hueOf } from "./summary.tsx";

function Switch({ name, isOn, onFlip }: { name: string; isOn: boolean; onFlip(isOn: boolean): void }): VNode {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={name}
      aria-checked={isOn}
      onClick={() => onFlip(!isOn)}
    />
  );
}

interface Props {
  server: ServerView;
  at: number;
  /** The tokens of the largest tool, which fills its bar. */
  largest: number;
  chosen?: ToolView;
  /** With no tool, it is the server's switch. */
  onFlip(tool: string | undefined, isOn: boolean): void;
  onChoose(tool: string): void;
}

function ToolRow({ tool, server, largest, chosen, onFlip, onChoose }: Props & { tool: ToolView }): VNode {
  const { name, tokens, isOn, isDenied } = tool;
  return (
    <li class={isOn && !isDenied ? "" : "off"} aria-current={tool === chosen || undefined}>
      <Switch name={`${server.name}__${name}`} isOn={isOn} onFlip={(next) => onFlip(name, next)} />
      <button type="button" class="clipped" title={name} onClick={() => onChoose(name)}>
        {name}
      </button>
      {isDenied ? (
        <span class="badge bad">denied</span>
      ) : (
        <span class="track">
          <span style={{ width: percent(tokens, largest) }} />
        </span>
      )}
      <small>
        {number(tokens)}
        <span class="unseen"> tokens</span>
      </small>
    </li>
  );
}

export function ServerCard(props: Props): VNode {
  const { name, isOn, state, error, signIn, tools, tokens } = props.server;
  const size = state === "ready" ? `${count(tools.length, "tool")} · ${count(tokens, "token")}` : state;
  return (
    <section class={`card server ${hueOf(props.at)}`} aria-label={name}>
      <header>
        <Switch name={name} isOn={isOn} onFlip={(next) => props.onFlip(undefined, next)} />
        <h2>{name}</h2>
        {state === "connecting" && <Status status="running" />}
        <span class="muted">{isOn ? size : "off"}</span>
      </header>
      {isOn && error && (
        <Notice tone="bad">
          <p>{error}</p>
          <small>Switch it off and on to try again.</small>
        </Notice>
      )}
      {signIn && (
        <Notice tone="info">
          It needs you to <OutsideLink href={signIn}>sign in</OutsideLink>.
        </Notice>
      )}
      {isOn && tools.length > 0 && (
        <Few most={8} look="tools">
          {tools
            .toSorted((a, b) => b.tokens - a.tokens)
            .map((tool) => (
              <ToolRow key={tool.name} tool={tool} {...props} />
            ))}
        </Few>
      )}
    </section>
  );
}
