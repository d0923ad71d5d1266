// Writes the files that follow from the source: the config's JSON Schema, and the command reference.
import { writeFileSync } from "node:fs";
import * as z from "zod";
import { commandReference } from "../src/cli/reference.ts";
import { configSchema } from "../src/config/schema.ts";

writeFileSync("nova.schema.json", `${JSON.stringify(z.toJSONSchema(configSchema), null, 2)}\n`);
writeFileSync("docs/commands.md", commandReference());
