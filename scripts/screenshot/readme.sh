#!/usr/bin/env bash
# Remakes docs/images/report.png from three baselines. Needs Chromium on PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go build -o "$work/" ./cmd/assay ./scripts/screenshot
"$work/assay" run ves --model baseline:copy --model baseline:always_a --model baseline:oracle --out "$work/study" >/dev/null
"$work/assay" report "$work/study" --out "$work/report.html"
"$work/screenshot" -width 1180 -height 1450 -scale 1.5 "$work/report.html" docs/images/report.png
