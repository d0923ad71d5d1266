import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { NovaError } from "../../core/errors.ts";
import { parseUrl } from "../reference.ts";

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

export class PrivateAddressError extends NovaError {
  override name = "PrivateAddressError";
}

/** Whether an IP address is one of the public internet: not loopback, private, link-local, multicast or reserved. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";
  // On a network with IPv6 alone, every IPv4 site has an address of this form.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
  return address.match(GLOBAL_IPV6) && address.range() === "unicast";
}

/** The host as a socket takes it: an IPv6 address has no brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** What this machine's resolver says of a host. */
export function standingOf(url: URL): Promise<"public" | "private" | "unknown"> {
  return new Promise((resolve) =>
    lookupPublic(hostOf(url), {}, (error) =>
      resolve(error ? (error instanceof PrivateAddressError ? "private" : "unknown") : "public"),
    ),
  );
}

export function portOf(url: URL): string {
  return url.port || (url.protocol === "https:" ? "443" : "80");
}

/** Whether `entry`, a `HOST` or `HOST:PORT`, names the server of `url`. */
export function namesHost(entry: string, url: URL): boolean {
  const authority = entry.trim().replace(/^https?:\/\/|\/$/gi, "");
  const host = ipaddr.IPv6.isValid(authority) ? `[${authority}]` : authority;
  const port = /:(\d+)$/.exec(host)?.[1];
  return parseUrl(`http://${host}`)?.hostname === url.hostname && (port === undefined || port === portOf(url));
}

/** Resolves a name for a socket, and refuses private answers. The socket uses the very addresses that were checked. */
export const lookupPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, addresses) => {
    const first = addresses?.[0];
    if (error || !first) callback(error, "");
    else if (!addresses.every(({ address }) => isPublicAddress(address))) callback(new PrivateAddressError(), "");
    else if (options.all) callback(null, addresses);
    else callback(null, first.address, first.family);
  });
};
