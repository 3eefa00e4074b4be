#!/bin/sh
# Attaches dist/'s zip to a tag's GitHub release, which is made if there is none. It may be run again.
# Prints newest=true if no release has a higher version, and so this one's index may be published.
#
# scripts/publish_release.sh TAG
set -eu
tag=$1
zip="dist/tiedup_blender-${tag#v}.zip"
if [ ! -f "$zip" ]; then
    echo "There is no $zip: the tag is not the manifest's version." >&2
    exit 1
fi
case $tag in *-*) early=true ;; *) early=false ;; esac
gh release view "$tag" >/dev/null 2>&1 || gh release create "$tag" --generate-notes --prerelease="$early" >&2
gh release upload "$tag" "$zip" --clobber >&2
tags=$(gh release list --exclude-drafts --exclude-pre-releases --limit 1000 --json tagName --jq '.[].tagName')
highest=$(printf '%s\n' "$tags" "$tag" | grep '^v[0-9]' | sort -V | tail -n 1)
if [ "$early" = false ] && [ "$highest" = "$tag" ]; then echo newest=true; else echo newest=false; fi
