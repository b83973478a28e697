#!/usr/bin/env bash
# The web app in Chromium: start-up, cards, previews and typing.
. "$(dirname "$0")/lib.sh"
need node chromium
[ -d "$REPO/e2e/node_modules" ] || { echo "bench: run npm ci in e2e first" >&2; exit 1; }

E2E_BINARY=$CONCH node "$REPO/e2e/bench.js"
