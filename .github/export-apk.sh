#!/usr/bin/env bash
# Exports the example to the APK named by $1. Needs the addon's libraries, a JDK and the Android SDK.
set -euo pipefail

apk=$(realpath -m "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bash .github/fetch-templates.sh 'android_*.apk'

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
