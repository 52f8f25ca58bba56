#!/usr/bin/env bash
# Exports the example to the APK named by $1. Needs the addon's libraries, a JDK and the Android SDK.
set -euo pipefail

apk=$(realpath -m "$1")
# The version that rust/xtask/src/godot/release.rs installs.
version=4.6.3
sha512=da606b61c10157844f8300172df374472665f95015495cb1a7cd132c40ede404faa96cc1016a4b9662db9909ddea69632c4948b2cd11163438dad4808881fb68

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
curl --fail --location --retry 2 --output "$work/templates.zip" \
    "https://github.com/godotengine/godot-builds/releases/download/$version-stable/Godot_v$version-stable_export_templates.tpz"
sha512sum --check <<<"$sha512  $work/templates.zip"
templates=${XDG_DATA_HOME:-$HOME/.local/share}/godot/export_templates/$version.stable
mkdir -p "$templates"
unzip -oj "$work/templates.zip" 'templates/android_*.apk' -d "$templates"

# A throwaway key: Android installs only signed packages.
export GODOT_ANDROID_KEYSTORE_DEBUG_PATH=$work/debug.keystore
export GODOT_ANDROID_KEYSTORE_DEBUG_USER=androiddebugkey
export GODOT_ANDROID_KEYSTORE_DEBUG_PASSWORD=android
keytool -genkeypair -keyalg RSA -keystore "$work/debug.keystore" -alias androiddebugkey -storepass android -dname CN=Debug

godot=$(cargo xtask godot)
"$godot" --headless -s tests/run.gd -- --example --prepare
"$godot" --headless --path godot-project --export-debug Android "$apk"
for abi in arm64-v8a armeabi-v7a x86_64; do
    unzip -l "$apk" "lib/$abi/libfoothold.android.*.so"
done
