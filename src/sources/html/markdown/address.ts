import { printable } from "../parse.ts";
import type { Element } from "../tree.ts";

const MAX_ADDRESS = 4096;
const PLACEHOLDER =
  /^data:|(?:^|[/_-])(?:blank|spacer|placeholder|pixel|transparent|lazy)[\w-]{0,20}\.(?:gif|png|svg)/i;

/** An address as a link's destination: absolute if there is a base, and never one that runs code or embeds data. */
export function destination(written: string | undefined, base: string | undefined): string | undefined {
  if (!written || written.length > MAX_ADDRESS) return undefined;
  let address = printable(written)
    .replace(/[\t\n]/g, "")
    .trim();
  if (address === "" || address === "#") return undefined;
  if (base) address = URL.parse(address, base)?.href ?? "";
  if (!address || /^(?!https?:|mailto:|ftp:|tel:)[a-z][a-z\d+.-]*:/i.test(address)) return undefined;
  if (!/[\s<>\\`|&()]/.test(address)) return address;
  const hasPairedBrackets = /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(address);
  return address
    .replace(/[\s<>\\`|]/g, encodeURIComponent)
    .replace(/&(?=#?\w+;)/g, "\\&")
    .replace(/[()]/g, (bracket) => (hasPairedBrackets ? bracket : `\\${bracket}`));
}

/** Where an image really is, which a lazily loaded one keeps in another attribute. Tracking pixels have none. */
export function imageSource({ attributes }: Element): string | undefined {
  if (/^[01](?:px)?$/.test(attributes.width ?? "") || /^[01](?:px)?$/.test(attributes.height ?? "")) return undefined;
  const fromSet = (attributes["data-srcset"] ?? attributes.srcset)?.trim().split(/,?\s/, 1)[0];
  return [
    attributes["data-src"],
    attributes["data-lazy-src"],
    attributes["data-original"],
    attributes.src,
    fromSet,
  ].find((source) => source && !PLACEHOLDER.test(source));
}
