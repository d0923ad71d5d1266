import type { VNode } from "preact";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
  back: "M19 12H5M11 6l-6 6 6 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${CIRCLE}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  dash: "M7 12h10",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  forth: "M5 12h14M13 6l6 6-6 6",
  info: `${CIRCLE}M12 11v5M12 8v.1`,
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  out: "M14 5h5v5M19 5l-8 8M10 6H5v13h13v-5",
  page: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
  pause: "M9 6v12M15 6v12",
  play: "M7 5v14l12-7z",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  retry: "M19.5 12a7.5 7.5 0 1 1-2.5-5.6L19.5 9M19.5 4v5h-5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  spark: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9",
  spinner: "M12 4a8 8 0 1 1-8 8",
  stop: "M7 7h10v10H7z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Brand(): VNode {
  return (
    <span class="brand">
      <Icon name="spark" />
      Nova
    </span>
  );
}
