// Starts debrief for this runner. It is a JavaScript action because only those are handed the
// inputs and the artifact credentials on every system. debrief reads both from the environment.

import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{ url: string, sha256: string }} Asset */
/** @typedef {{ version: string, binaries: Record<string, Asset | undefined> }} Release */

const PROGRAM = process.platform === "win32" ? "debrief.exe" : "debrief";
const EXIT_ERROR = 2;
const DOWNLOAD_TRIES = 3;
const DOWNLOAD_TIMEOUT_MS = 120_000;
const RETRY_PAUSE_MS = 1_000;

/** @param {Buffer} bytes */
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** @param {string} url */
async function download(url) {
  // Loaded only here, since it is slow to load and a cached binary does not need it.
  const { default: http } = await import("node:http");
  // Without this, fetch ignores HTTPS_PROXY. Early versions of Node 24 lack it.
  http.setGlobalProxyFromEnv?.();
  for (let tries = 1; ; tries++) {
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    } catch (error) {
      if (tries === DOWNLOAD_TRIES) {
        const cause = /** @type {Error} */ (error).cause ?? error;
        throw new Error(`Cannot download ${url} (${cause}). Let the runner reach it, and rerun.`);
      }
      await sleep(tries * RETRY_PAUSE_MS);
    }
  }
}

/** @param {Release} release */
async function fetchReleased({ version, binaries }) {
  const platform = `${process.platform}-${process.arch}`;
  const asset = binaries[platform];
  if (!asset) {
    const known = Object.keys(binaries).join(", ");
    throw new Error(`Release ${version} runs on ${known}, not ${platform}. Use @main to build it.`);
  }
  const folder = path.join(`${process.env.RUNNER_TOOL_CACHE}`, "ci-debrief", version, platform);
  const binary = path.join(folder, PROGRAM);
  if (fs.existsSync(binary) && sha256(fs.readFileSync(binary)) === asset.sha256) return binary;

  const bytes = await download(asset.url);
  if (sha256(bytes) !== asset.sha256) {
    throw new Error(
      `${asset.url} does not have the SHA-256 sum in this action's tag, and was not run. ` +
        "Check whether a proxy changes it, or whether the release's file was replaced.",
    );
  }
  // Runners can share a tool cache, so none may see half a file.
  const partial = path.join(folder, randomUUID());
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(partial, bytes, { mode: 0o755 });
  fs.renameSync(partial, binary);
  return binary;
}

function buildFromSource() {
  console.log("This is no release of debrief, so it is built from source. That takes minutes.");
  const root = path.join(`${process.env.RUNNER_TEMP}`, "ci-debrief");
  const install = ["install", "--locked", "--profile", "quick", "--path", ".", "--root", root];
  // From debrief's own folder, so that the job's rust-toolchain.toml does not apply.
  const cwd = path.dirname(import.meta.dirname);
  const build = spawnSync("cargo", install, { cwd, stdio: "inherit" });
  if (build.status !== 0) {
    const cause = build.error?.message ?? "the log above has the reason";
    throw new Error(`Cannot build debrief (${cause}). Install a current Rust, or use a release.`);
  }
  return path.join(root, "bin", PROGRAM);
}

/** @param {string} binary */
function run(binary) {
  const { status, signal, error } = spawnSync(binary, { stdio: "inherit" });
  if (error) throw new Error(`Cannot start debrief (${error.message}).`);
  if (status === null || status > EXIT_ERROR) {
    const end = signal ?? `exit code ${status}`;
    throw new Error(`debrief ended with ${end} and no verdict. The runner may be out of memory.`);
  }
  return status;
}

try {
  // Only a release's tag has this file.
  const pinned = path.join(import.meta.dirname, "release.json");
  const binary = fs.existsSync(pinned)
    ? await fetchReleased(JSON.parse(fs.readFileSync(pinned, "utf8")))
    : buildFromSource();
  process.exitCode = run(binary);
} catch (error) {
  process.exitCode = EXIT_ERROR;
  console.log(`::error title=debrief::${/** @type {Error} */ (error).message}`);
  // A workflow cannot see the exit code. It tells an error from a failure by this output.
  if (process.env.GITHUB_OUTPUT) fs.appendFileSync(process.env.GITHUB_OUTPUT, "status=error\n");
}
