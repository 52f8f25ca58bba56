#!/usr/bin/env bash
# Starts the APK named by $1 on the connected device, and fails unless the game loads the addon and keeps running.
set -euo pipefail

package=org.example.foothold
adb install -r "$1"
adb logcat -c
# Without --pct-syskeys 0, monkey starts nothing on a device that has no physical keys.
adb shell monkey --pct-syskeys 0 -p "$package" -c android.intent.category.LAUNCHER 1
sleep 45
log=$(adb logcat -d -s godot Godot DEBUG AndroidRuntime)
echo "$log"

adb shell pidof "$package"
grep -q OnGodotMainLoopStarted <<<"$log"
# Not every error: the emulator's software renderer logs some of its own.
if grep -E 'SCRIPT ERROR|GDExtension|Cannot get class|panic' <<<"$log"; then
    exit 1
fi
