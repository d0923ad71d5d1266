// The servers in other hosts' config files, in the shape of `mcpServers`.
import path from "node:path";

type Table = Record<string, Record<string, unknown>>;

const isTable = (value: unknown): value is Table => typeof value === "object" && value !== null;

/** Gives nothing where the data has no table of servers that any host uses. */
export function serversOfHost(data: unknown, cwd: string): Table | undefined {
  if (!isTable(data)) return undefined;
  // Claude Code keeps each project's servers in the user's file. VS Code's settings nest theirs under `mcp`.
  const project = data.projects?.[path.resolve(cwd)] as Table | undefined;
  const tables = [
    data.mcpServers,
    project?.mcpServers,
    data.servers,
    data.mcp?.servers,
    data.context_servers,
    data.mcp_servers,
  ].filter(isTable);
  // Continue's YAML has a list of named entries.
  const entries = tables.flatMap((table) =>
    Array.isArray(table) ? table.map((entry) => [entry?.name, entry]) : Object.entries(table),
  );
  return tables.length > 0 ? Object.fromEntries(entries) : undefined;
}
