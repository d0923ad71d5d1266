import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isPublicAddress, namesHost } from "./address.ts";

test("loopback, private, link-local and reserved addresses are not public", () => {
  const addresses = [
    "0.0.0.0 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1",
    "255.255.255.255 198.18.0.1 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 ff02::1 ::7f00:1 2002:7f00:1:: nonsense",
  ].flatMap((line) => line.split(" "));
  expect(addresses.filter(isPublicAddress)).toEqual([]);
});

test("other addresses are public", () => {
  const addresses = ["1.1.1.1", "172.15.255.255", "172.32.0.1", "100.128.0.1", "2606:4700::1111"];
  expect(addresses.filter(isPublicAddress)).toEqual(addresses);
});

test("an IPv4 address is judged the same inside an IPv6 one", async () => {
  const same = (v4, prefix) => isPublicAddress(prefix + v4) === isPublicAddress(v4);
  await fc.assert(fc.property(fc.ipV4(), fc.constantFrom("::ffff:", "64:ff9b::"), same), { seed: 1, numRuns: 500 });
});

test.each([
  ["Wiki.test", "http://wiki.test:8080/", true],
  ["wiki.test:443", "https://wiki.test/", true],
  ["wiki.test:80", "https://wiki.test/", false],
  ["http://wiki.test:81/", "http://wiki.test:81/a", true],
  ["wiki.test", "http://a.wiki.test/", false],
  ["::1", "http://[::1]:81/", true],
  ["[::1]:81", "http://[::1]:82/", false],
  ["", "http://wiki.test/", false],
])("whether %j names %s", (entry, url, named) => {
  expect(namesHost(entry, new URL(url))).toBe(named);
});
