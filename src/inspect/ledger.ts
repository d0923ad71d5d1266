// What the tool definitions of some servers cost in every request.
import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { estimateTokenCount } from "tokenx";

/** A server as it describes itself. */
export interface Offering {
  name: string;
  instructions?: string;
  tools: ListedTool[];
}

interface Size {
  name: string;
  characters: number;
  tokens: number;
  /** Of all the servers' tokens, from 0 to 1. */
  share: number;
}

export interface Ledger {
  servers: (Size & { definitions: number; tools: Size[] })[];
  tokens: number;
}

const sum = (sizes: { characters: number; tokens: number }[], unit: "characters" | "tokens"): number =>
  sizes.reduce((total, size) => total + size[unit], 0);

/** A model is sent a tool's name, description and input schema, and none of its other fields. */
function sizeOf({ name, description = "", inputSchema }: ListedTool): Omit<Size, "share"> {
  const definition = JSON.stringify({ name, description, inputSchema });
  return { name, characters: definition.length, tokens: estimateTokenCount(definition) };
}

export function ledgerOf(offerings: Offering[]): Ledger {
  const sizes = offerings.map(({ tools }) => tools.map(sizeOf));
  const tokens = sum(sizes.flat(), "tokens");
  const withShare = (size: Omit<Size, "share">): Size => ({ ...size, share: size.tokens / (tokens || 1) });
  const servers = offerings.map(({ name }, at) => {
    const tools = sizes[at] ?? [];
    const whole = withShare({ name, characters: sum(tools, "characters"), tokens: sum(tools, "tokens") });
    return { ...whole, definitions: tools.length, tools: tools.map(withShare) };
  });
  return { servers, tokens };
}
