// Runs the launcher as a runner would, with shell scripts in place of debrief and cargo.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

const PLATFORM = `${process.platform}-${process.arch}`;
// bash, since other shells drop the variables that have a hyphen.
const script = (body) => `#!/bin/bash\n${body}\n`;

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The action as it is on main. */
function checkout(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "launcher-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const at = (name) => path.join(folder, name);
  fs.cpSync(path.join(import.meta.dirname, "main.mjs"), at("native/main.mjs"));

  async function run(variables = {}) {
    fs.writeFileSync(at("outputs"), "");
    const env = {
      PATH: at("bin"),
      RUNNER_TOOL_CACHE: at("cache"),
      RUNNER_TEMP: at("temp"),
      GITHUB_OUTPUT: at("outputs"),
      ...variables,
    };
    const child = spawn(process.execPath, [at("native/main.mjs")], { env });
    const [log, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return { code, log, outputs: fs.readFileSync(at("outputs"), "utf8") };
  }
  return { at, run };
}

/** The action as it is in a tag, whose binary is a script with this body. */
async function release(t, body, { platform = PLATFORM, served = body, outages = 0 } = {}) {
  const action = { ...checkout(t), requests: 0 };
  action.server = http.createServer((_, response) => {
    action.requests += 1;
    response.statusCode = action.requests > outages ? 200 : 503;
    response.end(script(served));
  });
  const url = `${await listen(t, action.server)}/debrief`;
  const sha256 = createHash("sha256").update(script(body)).digest("hex");
  const pinned = { version: "1.2.3", binaries: { [platform]: { url, sha256 } } };
  fs.writeFileSync(action.at("native/release.json"), JSON.stringify(pinned));
  return action;
}

function assertError({ code, log, outputs }, message) {
  assert.match(log, /^::error title=debrief::/m);
  assert.match(log, message);
  assert.deepEqual({ code, outputs }, { code: 2, outputs: "status=error\n" });
}

test("hands over the inputs, and hands back the exit code", async (t) => {
  const action = await release(t, "/usr/bin/printenv INPUT_MIN-COVERAGE; exit $CODE");
  for (const code of [0, 1, 2]) {
    const ran = await action.run({ "INPUT_MIN-COVERAGE": "80", CODE: code });
    assert.deepEqual(ran, { code, log: "80\n", outputs: "" });
  }
  assert.equal(action.requests, 1);
});

test("replaces a cached binary that was changed", async (t) => {
  const action = await release(t, "echo genuine");
  await action.run();
  fs.writeFileSync(action.at(`cache/ci-debrief/1.2.3/${PLATFORM}/debrief`), script("echo other"));
  assert.equal((await action.run()).log, "genuine\n");
});

test("neither runs nor keeps a download with a wrong sum", async (t) => {
  const action = await release(t, "exit 1", { served: "exit 0" });
  assertError(await action.run(), /does not have the SHA-256 sum/);
  assert.equal(fs.existsSync(action.at("cache")), false);
});

test("outlasts a short outage", async (t) => {
  const action = await release(t, "exit 0", { outages: 1 });
  assert.equal((await action.run()).code, 0);
});

test("gives up on a long outage", async (t) => {
  const action = await release(t, "exit 0", { outages: Infinity });
  assertError(await action.run(), /Cannot download http:.*HTTP 503/);
});

test("says so when there is no network", async (t) => {
  const action = await release(t, "exit 0");
  action.server.close();
  assertError(await action.run(), /Cannot download http:.*ECONNREFUSED/);
});

test("downloads through the runner's proxy", async (t) => {
  const action = await release(t, "exit 0");
  let tunnels = 0;
  const proxy = http.createServer().on("connect", (_, client) => {
    tunnels += 1;
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(net.connect(action.server.address().port, "127.0.0.1")).pipe(client);
  });
  const { code } = await action.run({ HTTP_PROXY: await listen(t, proxy) });
  assert.deepEqual({ code, tunnels }, { code: 0, tunnels: 1 });
});

test("names the platforms when this one has no binary", async (t) => {
  const action = await release(t, "exit 0", { platform: "aix-ppc64" });
  assertError(await action.run(), new RegExp(`runs on aix-ppc64, not ${PLATFORM}`));
});

test("takes a killed or crashed debrief for an error", async (t) => {
  assertError(await (await release(t, "kill -KILL $$")).run(), /ended with SIGKILL/);
  assertError(await (await release(t, "exit 101")).run(), /ended with exit code 101/);
});

test("builds from source where there is no release, and says so", async (t) => {
  const action = checkout(t);
  assertError(await action.run(), /Cannot build debrief.*ENOENT.*Install a current Rust/);

  fs.mkdirSync(action.at("bin"));
  fs.writeFileSync(action.at("bin/cargo"), script('echo "cargo $* in $PWD"'), { mode: 0o755 });
  fs.mkdirSync(action.at("temp/ci-debrief/bin"), { recursive: true });
  fs.writeFileSync(action.at("temp/ci-debrief/bin/debrief"), script("exit 1"), { mode: 0o755 });
  const { code, log } = await action.run();
  assert.match(log, /built from source/);
  assert.match(log, new RegExp(`cargo install .* --path \\. .* in ${action.at("")}\n`));
  assert.equal(code, 1);
});
