// The smallest valid files of each zipped format. Text is given as it is to stand in XML.
import { strToU8, zipSync } from "fflate";

const OOXML = "http://schemas.openxmlformats.org";
const RELATION = `${OOXML}/officeDocument/2006/relationships`;
const ODF = ["office", "text", "drawing"]
  .map((name) => `xmlns:${name.replace("drawing", "draw")}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(" ");
const DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"';

export function zip(parts: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, content]) => [name, strToU8(content)])));
}

function relationships(type: string, targets: string[]): string {
  const items = targets.map(
    (target, index) => `<Relationship Id="r${index}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">${items.join("")}</Relationships>`;
}

function officeOpenXml(main: string, type: string, parts: Record<string, string>): Uint8Array {
  const override = `<Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/>`;
  return zip({
    "[Content_Types].xml": `<Types xmlns="${OOXML}/package/2006/content-types">${override}</Types>`,
    "_rels/.rels": relationships("officeDocument", [main]),
    ...parts,
  });
}

export const paragraph = (text: string): string => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export function wordTable(rows: string[][]): string {
  const rowOf = (cells: string[]) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  return `<w:tbl>${rows.map(rowOf).join("")}</w:tbl>`;
}

/** `body` is WordprocessingML, from `paragraph` and `wordTable`. */
export function docx(body: string, { title = "", author = "" } = {}): Uint8Array {
  return officeOpenXml("word/document.xml", "wordprocessingml.document", {
    "word/document.xml": `<w:document xmlns:w="${OOXML}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    "docProps/core.xml": `<coreProperties ${DUBLIN_CORE}><dc:title>${title}</dc:title><dc:creator>${author}</dc:creator></coreProperties>`,
  });
}

export function pptx(slides: string[]): Uint8Array {
  const names = `xmlns:p="${OOXML}/presentationml/2006/main" xmlns:a="${OOXML}/drawingml/2006/main" xmlns:r="${RELATION}"`;
  const files = slides.map((_, index) => `slides/slide${index}.xml`);
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="r${index}"/>`);
  const slideOf = (text: string) =>
    `<p:sld ${names}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`;
  return officeOpenXml("ppt/presentation.xml", "presentationml.presentation", {
    "ppt/presentation.xml": `<p:presentation ${names}><p:sldIdLst>${ids.join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationships("slide", files),
    ...Object.fromEntries(slides.map((text, index) => [`ppt/${files[index]}`, slideOf(text)])),
  });
}

export function xlsx(rows: string[][]): Uint8Array {
  const names = `xmlns="${OOXML}/spreadsheetml/2006/main" xmlns:r="${RELATION}"`;
  const rowOf = (cells: string[]) =>
    `<row>${cells.map((cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`).join("")}</row>`;
  return officeOpenXml("xl/workbook.xml", "spreadsheetml.sheet", {
    "xl/workbook.xml": `<workbook ${names}><sheets><sheet name="Sheet1" sheetId="1" r:id="r0"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships("worksheet", ["sheet1.xml"]),
    "xl/sheet1.xml": `<worksheet ${names}><sheetData>${rows.map(rowOf).join("")}</sheetData></worksheet>`,
  });
}

function openDocument(kind: string, body: string): Uint8Array {
  return zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    "content.xml": `<office:document-content ${ODF}><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
}

export function odt(heading: string, text: string): Uint8Array {
  return openDocument("text", `<text:h text:outline-level="1">${heading}</text:h><text:p>${text}</text:p>`);
}

export function odp(slides: string[]): Uint8Array {
  const slideOf = (text: string) =>
    `<draw:page><draw:frame><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame></draw:page>`;
  return openDocument("presentation", slides.map(slideOf).join(""));
}

/** Each chapter is the XHTML of its body. */
export function epub(chapters: string[], { title = "", author = "", date = "" } = {}): Uint8Array {
  const items = chapters.map(
    (_, index) => `<item id="c${index}" href="${index}.xhtml" media-type="application/xhtml+xml"/>`,
  );
  const spine = chapters.map((_, index) => `<itemref idref="c${index}"/>`);
  return zip({
    mimetype: "application/epub+zip",
    "META-INF/container.xml": `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`,
    "book.opf":
      `<package xmlns="http://www.idpf.org/2007/opf"><metadata ${DUBLIN_CORE}>` +
      `<dc:title>${title}</dc:title><dc:creator>${author}</dc:creator><dc:date>${date}</dc:date></metadata>` +
      `<manifest>${items.join("")}</manifest><spine>${spine.join("")}</spine></package>`,
    ...Object.fromEntries(
      chapters.map((body, index) => [
        `${index}.xhtml`,
        `<html xmlns="http://www.w3.org/1999/xhtml"><body>${body}</body></html>`,
      ]),
    ),
  });
}
