import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { PROVIDER_NAMES, useReading } from "./reading.ts";

/** Its words go to no service until the user has chosen one. */
export function Gap({ gap, caption }: { gap: string; caption?: string }): VNode {
  const { actions } = useReading();
  const [isChoosing, setChoosing] = useState(false);
  return (
    <div class="trouble warn">
      <Icon name="alert" />
      <div>
        {caption && <small>{caption}</small>}
        <p>{gap}</p>
      </div>
      {actions && actions.providers.length > 0 && (
        <Button
          look="small"
          icon="search"
          label={`Search for this: ${gap}`}
          isOff={actions.isBusy}
          onClick={() => (actions.provider ? actions.search(gap, actions.provider) : setChoosing(!isChoosing))}
        >
          Search for this
        </Button>
      )}
      {isChoosing && actions && !actions.provider && (
        <div class="row whole">
          <small>Send these words to</small>
          {actions.providers.map((provider) => (
            <Button key={provider} look="small" isOff={actions.isBusy} onClick={() => actions.search(gap, provider)}>
              {PROVIDER_NAMES[provider]}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
