// anydoc does not say where one slide ends and the next begins. So a deck is packed again, without its media, and with a
// slide that holds only a divider before each of its own.
import { strFromU8, strToU8, zipSync } from "fflate";
import { type Parts, partsOf } from "./archive.ts";

const SCHEMAS = "http://schemas.openxmlformats.org";

/** A PPTX or ODP deck with `divider` as a paragraph before each slide. */
export function withDividers(bytes: Uint8Array, format: "pptx" | "odp", divider: string): Uint8Array {
  const parts = partsOf(bytes, /\.(?:xml|rels)$|^mimetype$/);
  if (format === "odp") {
    const frame = `<draw:frame><draw:text-box><text:p>${divider}</text:p></draw:text-box></draw:frame>`;
    edit(parts, "content.xml", /<draw:page[\s>]/g, `<draw:page>${frame}</draw:page>$&`);
  } else {
    const shape = `<p:sp><p:txBody><a:p><a:r><a:t>${divider}</a:t></a:r></a:p></p:txBody></p:sp>`;
    parts["ppt/slides/divider.xml"] = strToU8(
      `<p:sld xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main">` +
        `<p:cSld><p:spTree>${shape}</p:spTree></p:cSld></p:sld>`,
    );
    const relationship = `<Relationship Id="divider" Type="${SCHEMAS}/officeDocument/2006/relationships/slide" Target="slides/divider.xml"/>`;
    edit(parts, "ppt/_rels/presentation.xml.rels", /<\/Relationships>/, `${relationship}$&`);
    edit(parts, "ppt/presentation.xml", /<p:sldId\s/g, '<p:sldId r:id="divider"/>$&');
  }
  return zipSync(parts, { level: 0 });
}

function edit(parts: Parts, name: string, pattern: RegExp, replacement: string): void {
  const part = parts[name];
  if (part) parts[name] = strToU8(strFromU8(part).replace(pattern, replacement));
}
