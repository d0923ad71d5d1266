import path from "node:path";
import envPaths from "env-paths";

/** Where Nova keeps what belongs to no research folder. */
export interface Places {
  config: string;
  data: string;
  cache: string;
}

export function placesFor(env: Record<string, string | undefined>): Places {
  if (!env.NOVA_HOME) return envPaths("nova", { suffix: "" });
  const home = path.resolve(env.NOVA_HOME);
  return { config: home, data: home, cache: path.join(home, "cache") };
}
