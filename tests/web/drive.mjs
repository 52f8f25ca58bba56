// Plays the exported project/ in Chromium. `cargo xtask check-web` runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Phone, SCREEN, serve } from "./browser.mjs";

const STEP_LIMIT_MS = 60_000;
// The lines under an error that say where it came from.
const ERROR_SOURCE = /^\s+at: |^\s+GDScript backtrace|^\s+\[\d+\] /;

const [chromium, output, godot, project] = process.argv.slice(2);
const server = await serve(join(output, "site"));
const phone = new Phone();
let host;

/** Calls a method of project/main.gd, and returns its result. */
async function ask(method, argument = null) {
  const call = `new Promise((done) => { window.answer = done; ask("${method}", ${JSON.stringify(argument)}) })`;
  return JSON.parse(await phone.evaluate(call));
}

async function until(isDone) {
  while (!(await isDone())) await sleep(100);
}

async function openPage() {
  await phone.send("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/` });
  await until(() => phone.evaluate("typeof ask === 'function'").catch(() => false));
  await ask("wait", 30);
}

function screenshot(name) {
  return phone.screenshot(join(output, `${name}.png`));
}

/** Fails if `action` fails or hangs, or if the page logs an error other than the `expected` ones. */
async function step(title, action, expected = /$^/) {
  const hung = sleep(STEP_LIMIT_MS, null, { ref: false }).then(() => assert.fail(`${title}: timed out`));
  const aborted = until(() => phone.errors.some((line) => /Aborted|RuntimeError|LinkError|SCRIPT ERROR/.test(line)));
  const summary = await Promise.race([action(), hung, aborted]);
  const errors = phone.errors.filter((line) => !ERROR_SOURCE.test(line) && !expected.test(line));
  assert.deepEqual(errors, [], `${title}: the page logged errors`);
  phone.errors.length = 0;
  console.log(`ok   ${title}${summary ? `: ${summary}` : ""}`);
}

async function runAndJump() {
  const { stick, jump } = await ask("look");
  await phone.drag(0, stick, [0, -0.2]);
  await until(async () => (await ask("look")).feet[2] < -2);
  await ask("freeze_in_the_air");
  const before = await ask("look");
  await phone.touch(1, jump);
  await until(async () => (await ask("look")).apex >= 1);
  const flying = await ask("look");
  await screenshot("2-run-and-jump");
  assert.deepEqual([flying.held, flying.on_floor], [["move_forward", "jump"], false]);
  assert.ok(flying.feet[2] < before.feet[2] - 0.5, "it runs on while it jumps");
  await ask("unfreeze");
  await until(async () => (await ask("look")).on_floor);
  await phone.liftFingers();
  await ask("wait", 60);
  const { held, apex, feet, yaw } = await ask("look");
  assert.deepEqual(held, []);
  assert.ok(Math.abs(apex - 1.2) < 0.05, `the jump is ${apex} m high`);
  assert.ok(Math.abs(yaw - before.yaw) < 1, "neither finger turns the camera");
  return `ran ${-feet[2].toFixed(1)} m, jumped ${apex.toFixed(2)} m`;
}

/** Drags a fifth of the screen, while `meanwhile` moves any other finger, and returns how far the camera turned. */
async function turnCamera(meanwhile) {
  // A finger that is down keeps the camera from swinging back.
  await phone.touch(1, [0.55, 0.3]);
  await ask("wait", 30);
  const before = await ask("look");
  for (let step = 1; step <= 6; step++) {
    await phone.touch(1, [0.55 + (0.2 * step) / 6, 0.3]);
    await meanwhile?.(step);
  }
  await ask("wait", 30);
  const turn = before.yaw - (await ask("look")).yaw;
  await phone.liftFingers();
  return turn;
}

async function dragCamera() {
  const { feet, stick } = await ask("look");
  const alone = await turnCamera();
  await screenshot("3-camera-dragged");
  assert.ok(Math.abs(alone - 0.2 * SCREEN.width * 0.25) < 2, `it turned by ${alone} degrees`);
  assert.deepEqual((await ask("look")).feet, feet);
  // The thumb stays within the stick's dead zone, so that the camera has nobody to follow.
  const withThumb = await turnCamera((step) => phone.touch(0, [stick[0] + 0.003 * (step % 2), stick[1]]));
  assert.ok(Math.abs(withThumb - alone) < 2, `with a thumb on the stick it turned by ${withThumb}, not ${alone}`);
  return `turned ${alone.toFixed(0)} degrees, with or without a thumb on the stick`;
}

async function saveAndReload() {
  const { feet } = await ask("look");
  const [error, hash] = await ask("save");
  assert.equal(error, 0);
  // Godot starts to store the file at the next frame.
  await ask("wait", 60);
  await sleep(1000);
  await openPage();
  assert.notDeepEqual((await ask("look")).feet, feet);
  assert.deepEqual(await ask("restore"), [0, hash]);
  await ask("wait", 60);
  assert.deepEqual((await ask("look")).feet, feet);
  await screenshot("4-restored");
}

async function playReplay() {
  const played = await ask("play_replay");
  assert.deepEqual([played.error, played.first_difference, played.hash], [0, -1, played.recorded_hash]);
  assert.ok(played.ticks > 400);
  await ask("wait", 60);
  await screenshot("5-replayed");
  return `${played.ticks} ticks, ending on ${played.hash}`;
}

async function bake() {
  const { frames, reaches } = await ask("bake");
  assert.deepEqual(reaches, [true, false]);
  assert.ok(frames > 1, "frames are drawn meanwhile");
  return `${frames} frames`;
}

async function refuseEnet() {
  const results = await ask("try_enet");
  assert.ok(!results.includes("OK"), results.join());
  return results.join(", ");
}

async function loadVrma() {
  const { has_gltf, loaded } = await ask("load_vrma");
  assert.equal(loaded, has_gltf);
  return loaded ? "loaded" : "refused, as this template has no glTF";
}

async function joinRoom() {
  const spare = await serve(output);
  const port = spare.address().port;
  await once(spare.close(), "close");
  const command = ["--headless", "--no-header", "--path", project, "--", "--host", `${port}`];
  host = spawn(godot, command, { stdio: ["ignore", "pipe", "inherit"] });
  let log = "";
  host.stdout.on("data", (text) => (log += text));
  await until(() => log.includes("hosting"));
  const room = await ask("join_room", port);
  if (!room) return "NOT RUN, as this template has no WebSocket";
  await screenshot("6-room");
  assert.equal(room.players, 2);
  assert.ok(room.ran > 2, `it ran ${room.ran} m`);
  return `ran ${room.ran.toFixed(1)} m`;
}

try {
  await phone.start(chromium);
  await step("The recipe starts", () => openPage().then(() => screenshot("1-start")));
  await step("The stick and the jump work at once", runAndJump);
  await step("A drag turns the camera", dragCamera);
  await step("A save survives a reload", saveAndReload);
  await step("The desktop's replay gives the same hashes", playReplay);
  await step("A bake runs in the background", bake);
  await step("A .vrma is read at run time", loadVrma, /no glTF module/);
  await step("ENet's calls fail, and the game goes on", refuseEnet, /ENet|cannot host/);
  await step("Every node runs", async () => `${await ask("add_every_node")} classes`, /^WARNING|^ERROR: (Platformer|Replay)/);
  await step("It joins the desktop's room over WebSocket", joinRoom);
  console.log(`The screenshots are in ${output}`);
} catch (error) {
  console.error(`FAIL ${error.message}\n${phone.errors.join("\n")}`);
  process.exitCode = 1;
  await Promise.race([screenshot("failure"), sleep(5000)]);
}
host?.kill();
await phone.stop();
process.exit();
