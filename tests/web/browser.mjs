// Serves a folder on 127.0.0.1, and drives headless Chromium as a phone over its DevTools pipe.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";

// In CSS pixels, held sideways.
export const SCREEN = { width: 844, height: 390 };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium will not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const name = basename(request.url) || "index.html";
    const body = await readFile(join(folder, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

export class Phone {
  /** What the page has logged as an error or thrown. */
  errors = [];
  #replies = new Map();
  #nextId = 0;
  #fingers = new Map();
  #session;

  async start(chromium) {
    this.profile = await mkdtemp(join(tmpdir(), "foothold-chromium-"));
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn(chromium, [...FLAGS, `--user-data-dir=${this.profile}`], { stdio });
    this.exited = once(this.process, "exit");
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await this.send("Runtime.enable");
    await this.send("Emulation.setDeviceMetricsOverride", { ...SCREEN, deviceScaleFactor: 1, mobile: true });
    await this.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 });
  }

  async stop() {
    this.process.kill();
    await this.exited;
    await rm(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }

  send(method, params = {}) {
    const id = ++this.#nextId;
    this.process.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.#session }) + "\0");
    return new Promise((resolve, reject) => this.#replies.set(id, { resolve, reject }));
  }

  #receive({ id, result, error, method, params }) {
    if (error) this.#replies.get(id).reject(new Error(error.message));
    else if (id) this.#replies.get(id).resolve(result);
    else if (method === "Runtime.exceptionThrown") this.errors.push(describe(params.exceptionDetails));
    else if (method === "Runtime.consoleAPICalled") {
      const line = params.args.map((part) => part.value ?? part.description).join(" ");
      if (params.type === "error") this.errors.push(line);
      else if (params.type === "log") console.log(`     page: ${line}`);
    }
  }

  async evaluate(expression) {
    const reply = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (reply.exceptionDetails) throw new Error(describe(reply.exceptionDetails));
    return reply.result.value;
  }

  /** Puts a finger down or moves it. A place is two fractions of the screen. */
  async touch(id, [x, y]) {
    const type = this.#fingers.has(id) ? "touchMove" : "touchStart";
    this.#fingers.set(id, { id, x: x * SCREEN.width, y: y * SCREEN.height });
    await this.send("Input.dispatchTouchEvent", { type, touchPoints: [...this.#fingers.values()] });
  }

  async drag(id, [x, y], [right, down]) {
    for (let step = 0; step <= 6; step++) await this.touch(id, [x + (right * step) / 6, y + (down * step) / 6]);
  }

  async liftFingers() {
    this.#fingers.clear();
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async screenshot(path) {
    await writeFile(path, (await this.send("Page.captureScreenshot")).data, "base64");
  }
}

function describe(details) {
  return details.exception?.description ?? details.text;
}
