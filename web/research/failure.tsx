import type { VNode } from "preact";
import { capitalised } from "../format.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { type Source, useReading } from "./reading.ts";

export function Failure({ source: { id, origin, reason = "" } }: { source: Source }): VNode {
  const { actions } = useReading();
  return (
    <div class="trouble bad">
      <Icon name="close" />
      <div>
        <p>{origin}</p>
        <small>{capitalised(reason)}</small>
      </div>
      {actions && (
        <div class="row">
          <Button look="small" icon="retry" label={`Retry ${origin}`} isOff={actions.isBusy} onClick={actions.retry}>
            Retry
          </Button>
          <Button look="small quiet" label={`Drop ${origin}`} isOff={actions.isBusy} onClick={() => actions.drop(id)}>
            Drop
          </Button>
        </div>
      )}
    </div>
  );
}
