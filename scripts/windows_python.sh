#!/usr/bin/env bash
# Windows' Python and Blender 4.5's Windows module, under Wine, with this checkout as the add-on. Installing needs root.
#
#   scripts/windows_python.sh --install     once; about 2 GB under /var/cache
#   scripts/windows_python.sh -m pytest tests/pack
#
# Wine shows drive letters, names that ignore case and files that are held open. It does not show access control lists.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
system=${TIEDUP_WINE_ROOT:-/var/cache/tiedup-blender/windows}
packages=$system/python/Lib/site-packages
export WINEPREFIX=$system/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LANG=C.UTF-8

if [[ ${1:-} == --install ]]; then
    command -v wine >/dev/null || DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64
    [[ -e $system/installed ]] && exit
    rm -rf "$system"
    micromamba create --quiet --yes --prefix "$system/python" --platform win-64 --channel conda-forge python=3.11
    rm -rf "$system/python/lib"  # to Windows it is the same folder as Lib
    # pip goes by this machine's markers, so colorama is named. Wine 8 lacks a function that numpy 2 calls.
    python3 -m pip install --quiet --no-compile --target "$packages" --platform win_amd64 --python-version 3.11 \
        --only-binary=:all: 'bpy==4.5.*' 'numpy<2' colorama filelock pygltflib pypng pillow pytest pytest-xdist
    wine winecfg -v win10
    touch "$system/installed"
    exit
fi

ln -sfn "$checkout" "$packages/tiedup_blender"
unset PYTHONPATH VIRTUAL_ENV
# Under Wine, Python starts only if all three of its streams are pipes.
true | wine "$system/python/python.exe" "$@" 2>&1 | cat
