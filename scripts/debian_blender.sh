#!/usr/bin/env bash
# Debian 13's Blender, the real program with a window, for a Debian or Ubuntu machine that has none. Needs root.
#
#   scripts/debian_blender.sh --install     once; about 1.4 GB under /var/cache
#   BLENDER=scripts/debian_blender.sh uv run pytest
#
# Any other arguments go to Blender, which sees /tmp and this checkout at their usual paths.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
system=${TIEDUP_DEBIAN_ROOT:-/var/cache/tiedup-blender/trixie}

if [[ ${1:-} == --install ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq bubblewrap debian-archive-keyring mmdebstrap xauth xvfb
    if [[ ! -d $system ]]; then
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | tail -n 1)
        rm -rf "$system.partial"
        mkdir -p "$system.partial"
        mmdebstrap --variant=essential --dpkgopt=force-unsafe-io \
            --include=blender,python3-numpy,python3-requests,python3-pil,libgl1-mesa-dri,libglx-mesa0,libegl1,libegl-mesa0 \
            trixie "$system.partial" ${mirror:+"$mirror"}
        ln -sf ../proc/self/mounts "$system.partial/etc/mtab"
        mv "$system.partial" "$system"
    fi
    exit
fi

exec bwrap --die-with-parent --bind "$system" / --dev /dev --bind /proc /proc --bind /tmp /tmp --bind "$checkout" "$checkout" \
    --unsetenv PYTHONPATH --unsetenv VIRTUAL_ENV --setenv PATH /usr/bin --setenv LC_ALL C.UTF-8 blender "$@"
