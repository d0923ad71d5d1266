// The agent card: what is served, where, and how to authenticate.
import type { Tool } from "../../core/tool.ts";
import { VERSION } from "../../core/version.ts";
import { servedName } from "../listing.ts";

export const VERSIONS = ["1.0", "0.3"];
const MODES = ["text/plain", "application/json"];

export interface Listing {
  name: string;
  /** The first takes the messages that name no skill. */
  skills: Tool[];
  needsToken: boolean;
}

/** As JSON. A client that names no version may be of either, and gets the fields of both. */
export function cardOf({ name, skills, needsToken }: Listing, url: string, isLegacy: boolean): object {
  const security = isLegacy
    ? { securitySchemes: { bearer: { type: "http", scheme: "bearer" } }, security: [{ bearer: [] }] }
    : {
        securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
        securityRequirements: [{ schemes: { bearer: { list: [] } } }],
      };
  return {
    name,
    description: skills[0]?.description,
    version: VERSION,
    supportedInterfaces: VERSIONS.map((protocolVersion) => ({ url, protocolBinding: "JSONRPC", protocolVersion })),
    ...(isLegacy && { url, preferredTransport: "JSONRPC", protocolVersion: "0.3.0" }),
    capabilities: { streaming: true, pushNotifications: false },
    ...(needsToken && security),
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: skills.map((tool) => ({
      id: servedName(tool),
      name: servedName(tool),
      description: tool.description,
      tags: ["kind" in tool ? tool.kind : "tool"],
    })),
  };
}
