// https://www.w3.org/WAI/ARIA/apg/patterns/tabs/
import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";

interface Props {
  label: string;
  names: string[];
  current: string;
  /** What stands after a tab's name. */
  extras?: Record<string, ComponentChildren>;
  onChoose(name: string): void;
  children: ComponentChildren;
}

export function Tabs({ label, names, current, extras, onChoose, children }: Props): VNode {
  const id = useId();
  const at = names.indexOf(current);

  function move(event: KeyboardEvent): void {
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : names.at(to);
    if (!name) return;
    event.preventDefault();
    onChoose(name);
    document.getElementById(`${id}-${names.indexOf(name)}`)?.focus();
  }

  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {names.map((name, place) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${place}`}
            aria-selected={place === at}
            aria-controls={id}
            tabIndex={place === at ? 0 : -1}
            onClick={() => onChoose(name)}
          >
            {name}
            {extras?.[name]}
          </button>
        ))}
      </div>
      <div class="stack" role="tabpanel" id={id} aria-labelledby={`${id}-${at}`}>
        {children}
      </div>
    </>
  );
}

/** A tab's content that holds the user's work. It is made when first shown, and from then on only hidden. */
export function Lasting({ isShown, children }: { isShown: boolean; children: ComponentChildren }): VNode {
  const wasShown = useRef(false);
  wasShown.current ||= isShown;
  return (
    <div class="stack" hidden={!isShown}>
      {wasShown.current && children}
    </div>
  );
}

export function Tally({ of, tone = "plain", says }: { of: number; tone?: string; says?: string }): VNode | null {
  if (of === 0) return null;
  return (
    <span class={`tally ${tone}`}>
      {of}
      {says && <span class="unseen"> {says}</span>}
    </span>
  );
}
