import type { ComponentChildren, VNode } from "preact";

export const isWebAddress = (href = ""): boolean => /^https?:\/\//i.test(href);

/** A link that others wrote. Anything but a web address stays text. */
export function OutsideLink({
  href,
  look,
  children,
}: {
  href?: string;
  look?: string;
  children: ComponentChildren;
}): VNode {
  if (!isWebAddress(href)) return <span>{children}</span>;
  return (
    <a class={look} href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
