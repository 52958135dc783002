#!/usr/bin/env bash
# Makes small changes to the code, one at a time, and checks that the tests
# notice. Exits 1 if a package kills fewer of them than .gremlins.yaml asks.
#
#   scripts/mutation.sh                  the statistics, readers, graders and winding metrics
#   scripts/mutation.sh internal/stats   the packages named, with those under them
#
# Needs gremlins on PATH or in $GREMLINS:
#   go install github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0
set -euo pipefail
cd "$(dirname "$0")/.."

gremlins=${GREMLINS:-gremlins}
if ! command -v "$gremlins" >/dev/null; then
  echo "mutation.sh: $gremlins not found; the head of this script says how to install it" >&2
  exit 2
fi
if [ $# -eq 0 ]; then
  set -- internal/stats internal/label/note internal/exact internal/arith internal/winding/{match,tally,summary}
fi

# Every mutant is compiled, linked and tested, so each of those is kept short.
export GOFLAGS="${GOFLAGS:-} -short -vet=off -ldflags=-w"
status=0
for package in "$@"; do
  echo "== $package"
  "$gremlins" unleash --config .gremlins.yaml "./${package#./}" || status=1
done
exit $status
