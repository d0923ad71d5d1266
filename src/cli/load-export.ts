import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { whileLoading } from "../core/defined.ts";
import { messageOf, UsageError } from "../core/errors.ts";

export const isModuleFile = (name: string): boolean => /\.[cm]?[jt]sx?$/.test(name);

/** `FILE:EXPORT` or `PACKAGE:EXPORT` in its parts. */
export function splitExport(target: string): { module: string; name?: string } {
  const [, module = target, name] = /^(.+):([\p{L}_$][\p{L}\p{N}_$]*)$/u.exec(target) ?? [];
  return { module, name };
}

/** Runs a file, which may be TypeScript, or a package. */
export async function loadModule(given: string, cwd: string): Promise<Record<string, unknown>> {
  const file = path.resolve(cwd, given);
  const isFile = isModuleFile(given);
  if (isFile && !existsSync(file)) throw new UsageError(`${file}: no such file.`);

  const { createJiti } = await import("jiti");
  // A lone file can import Nova although nothing is installed beside it.
  const alias = { "nova-agent": fileURLToPath(import.meta.resolve("nova-agent")) };
  const jiti = createJiti(path.join(cwd, "index.js"), { alias, interopDefault: false });
  return jiti.import<Record<string, unknown>>(isFile ? file : given).catch((error) => {
    throw new UsageError(`${given} cannot be loaded: ${messageOf(error)}`, { cause: error });
  });
}

/** Loads `FILE:EXPORT` or `PACKAGE:EXPORT`. With no export named, it is the default one. */
export async function loadExport(target: string, cwd = process.cwd()): Promise<unknown> {
  const { module: given, name = "default" } = splitExport(target);
  const exports = await whileLoading(() => loadModule(given, cwd));
  if (exports[name] !== undefined) return exports[name];
  throw new UsageError(
    `${given} has no export named ${name}. It has: ${Object.keys(exports).join(", ") || "none"}. Name one as ${given}:EXPORT.`,
  );
}
