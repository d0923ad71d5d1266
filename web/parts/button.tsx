import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  icon?: IconName;
  look?: "primary" | "quiet" | "small" | "small quiet";
  /** What a screen reader says, where the words shown are not enough. */
  label?: string;
  /** It keeps the focus, which a disabled button would lose. */
  isOff?: boolean;
  /** Without it, the button sends its form. */
  onClick?(): void;
  children?: ComponentChildren;
}

export function Button({ icon, look, label, isOff, onClick, children }: Props): VNode {
  // By the second click of a double click, this may be another button: Stop for Run, or the next question's Approve.
  const press = (event: MouseEvent): void => (isOff || event.detail > 1 ? event.preventDefault() : onClick?.());
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${look ?? ""}`}
      aria-label={label}
      aria-disabled={isOff || undefined}
      onClick={press}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
