import type { JsonSchemaType, JsonSchemaValidator, jsonSchemaValidator } from "@modelcontextprotocol/client";
import { checkerFor, type Issue } from "../../core/json-schema.ts";
import { describeIssues } from "../../core/schema.ts";

/** Checks a tool's structured result for the SDK. The tool has run by then, so a faulty schema costs no result. */
export class ResultValidator implements jsonSchemaValidator {
  getValidator<T>(schema: JsonSchemaType): JsonSchemaValidator<T> {
    let check: ReturnType<typeof checkerFor> | undefined;
    function issuesOf(result: unknown): Issue[] {
      try {
        check ??= checkerFor({ ...schema });
        return check(result);
      } catch {
        return [];
      }
    }
    return (result) => {
      const issues = issuesOf(result);
      return issues.length === 0
        ? { valid: true, data: result as T, errorMessage: undefined }
        : { valid: false, data: undefined, errorMessage: describeIssues(issues) };
    };
  }
}
