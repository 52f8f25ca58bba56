#!/usr/bin/env bash
# Installs the official export templates whose names match the pattern in $1, and prints their folder.
set -euo pipefail

# The version that rust/xtask/src/godot/release.rs installs.
version=4.6.3
sha512=da606b61c10157844f8300172df374472665f95015495cb1a7cd132c40ede404faa96cc1016a4b9662db9909ddea69632c4948b2cd11163438dad4808881fb68

archive=$(mktemp)
trap 'rm -f "$archive"' EXIT
curl --fail --location --retry 2 --output "$archive" \
    "https://github.com/godotengine/godot-builds/releases/download/$version-stable/Godot_v$version-stable_export_templates.tpz"
sha512sum --check <<<"$sha512  $archive" >&2
templates=${XDG_DATA_HOME:-$HOME/.local/share}/godot/export_templates/$version.stable
mkdir -p "$templates"
unzip -oj "$archive" "templates/$1" -d "$templates" >&2
echo "$templates"
