#!/usr/bin/env bash
# The gateway under load: an upload against "conch store add", twenty at once,
# and leaks over CYCLES (10,000) rounds. It needs Linux.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
need curl

mkdir -p "$WORK/serve"
cd "$REPO"
go run ./bench/serve -cycles "${CYCLES:-10000}" load "$CONCH" "$WORK/serve"
