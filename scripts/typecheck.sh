#!/usr/bin/env bash
# Runs mypy on the source. mypy names a package after its folder, so it looks through a link with the right name.
#
#   uv run --group lint scripts/typecheck.sh
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
links=$(mktemp -d)
trap 'rm -r "$links"' EXIT
ln -s "$root" "$links/tiedup_blender"
cd "$links"
mypy --config-file "$root/pyproject.toml" --cache-dir "$root/.mypy_cache" "$@" tiedup_blender
