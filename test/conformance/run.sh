#!/usr/bin/env bash
# The scenarios that the official conformance suite requires of a client, for both protocol revisions. It needs Node 22
# or later, and a built Nova. Each runs alone: the suite would start them all at once, and they time out on two cores.
set -euo pipefail
cd "$(dirname "$0")"
npm ci --silent

required() { sed -n "/^$1:/,/^[a-z_]*:/s/^  - //p" "node_modules/@modelcontextprotocol/conformance/requirements/$2.yaml"; }

for revision in 2025-11-25 2026-07-28; do
  passed=0
  for scenario in $(required client "$revision"); do
    output=$(node_modules/.bin/conformance client --command "node client.mjs" --spec-version "$revision" --scenario "$scenario" 2>&1) ||
      { echo "$output"; exit 1; }
    passed=$((passed + 1))
  done
  [ "$passed" -gt 0 ]
  echo "$revision: all $passed required client scenarios pass"
done
