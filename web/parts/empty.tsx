import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  icon: IconName;
  title: string;
  /** It is all that the view shows. */
  isPage?: boolean;
  children?: ComponentChildren;
}

export function Empty({ icon, title, isPage, children }: Props): VNode {
  const Title = isPage ? "h1" : "h2";
  return (
    <div class="empty">
      <Icon name={icon} />
      <Title>{title}</Title>
      <div>{children}</div>
    </div>
  );
}

/** In place of a view whose data has not come. */
export function Unloaded({ error }: { error?: string }): VNode {
  if (!error) return <div class="loading" role="status" aria-label="Loading" />;
  return (
    <div role="alert">
      <Empty icon="alert" title="This cannot be shown" isPage>
        {error}
      </Empty>
    </div>
  );
}
