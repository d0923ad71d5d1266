// A tool's output is any JSON value. One in the shape of an MCP result keeps its parts: text, media and structured data.

export type Part =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string; text?: string; blob?: string } }
  | { type: "resource_link"; uri: string; name: string; description?: string };

export interface Parts {
  content: Part[];
  structuredContent?: unknown;
}

const TYPES = new Set(["text", "image", "audio", "resource", "resource_link"]);

export function hasParts(output: unknown): output is Parts {
  if (typeof output !== "object" || output === null) return false;
  const { content, structuredContent: _, ...rest } = output as Partial<Parts>;
  return Array.isArray(content) && content.every((part) => TYPES.has(part?.type)) && Object.keys(rest).length === 0;
}

const sized = (what: string, base64: string): string => `[${what}, ${Math.ceil((base64.length * 0.75) / 1000)} KB]`;

/** Media is named, and never pasted as base64. */
export function textOfPart(part: Part): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "resource":
      return (
        part.resource.text ??
        sized(`${part.resource.uri}: ${part.resource.mimeType ?? "binary"}`, part.resource.blob ?? "")
      );
    case "resource_link":
      return `[${part.name}: ${part.uri}]`;
    default:
      return sized(part.mimeType, part.data);
  }
}

export function textOfOutput(output: unknown): string {
  if (!hasParts(output)) return typeof output === "string" ? output : JSON.stringify(output ?? null);
  const texts = output.content.map(textOfPart);
  const data = JSON.stringify(output.structuredContent);
  // Servers usually repeat their structured data as text, alone or as the value of its one field.
  const [only, ...others] = Object.values(output.structuredContent ?? {});
  const bare = (text = ""): string => text.replace(/\s/g, "");
  const forms = [data, ...(others.length === 0 ? [typeof only === "string" ? only : JSON.stringify(only)] : [])].map(
    bare,
  );
  return [...texts, ...(data && !texts.some((text) => forms.includes(bare(text))) ? [data] : [])].join("\n");
}
