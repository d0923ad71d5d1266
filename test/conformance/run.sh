#!/usr/bin/env bash
# The scenarios that the official conformance suite requires of a client and of a server, for both protocol revisions.
# It needs a built Nova. Each runs alone: the suite would start them all at once, and they time out
# on two cores.
set -euo pipefail
cd "$(dirname "$0")"
npm ci --silent

required() { sed -n "/^$1:/,/^[a-z_]*:/s/^  - //p" "node_modules/@modelcontextprotocol/conformance/requirements/$2.yaml"; }

coproc fixture { exec node server.mjs; }
trap 'kill "$fixture_PID"' EXIT
read -r url <&"${fixture[0]}"

# Runs the scenarios for a side and a revision. The other arguments say how to reach Nova.
check() {
  passed=0
  for scenario in $(required "$1" "$2"); do
    output=$(node_modules/.bin/conformance "$1" "${@:3}" --spec-version "$2" --scenario "$scenario" 2>&1) ||
      { echo "$output"; exit 1; }
    passed=$((passed + 1))
  done
  [ "$passed" -gt 0 ]
  echo "$2: all $passed required $1 scenarios pass"
}

for revision in 2025-11-25 2026-07-28; do
  check server "$revision" --url "$url"
  check client "$revision" --command "node client.mjs"
done
