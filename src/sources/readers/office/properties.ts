import { DomUtils, parseDocument } from "htmlparser2";
import { isoDateOf, metadata } from "../markup.ts";
import { partsOf } from "./archive.ts";

/** The title, author and date that Office Open XML, OpenDocument and EPUB each keep in Dublin Core. */
export function propertiesOf(bytes: Uint8Array): ReturnType<typeof metadata> {
  const [part] = Object.values(partsOf(bytes, /^docProps\/core\.xml$|^meta\.xml$|\.opf$/));
  const xml = parseDocument(new TextDecoder().decode(part?.subarray(0, 100_000)), { xmlMode: true });
  const field = (...names: string[]) =>
    names.map((name) => DomUtils.getElementsByTagName(name, xml).map(DomUtils.textContent).join(", ")).find(Boolean);
  return metadata({
    title: field("dc:title")?.replace(/^(?:PowerPoint Presentation|Untitled.*|Unknown(?: Title)?)$/i, ""),
    author: field("meta:initial-creator", "dc:creator")?.replace(/^Unknown(?: Author)?$/i, ""),
    date: isoDateOf(field("dcterms:modified", "dc:date", "meta:creation-date", "dcterms:created")),
  });
}
