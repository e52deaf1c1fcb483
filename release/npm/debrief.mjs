#!/usr/bin/env node
// The command of the npm package. The binary is in whichever optional dependency fits this system.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";

const EXIT_ERROR = 2;
const PACKAGE = `ci-debrief-${process.platform}-${process.arch}`;
const PROGRAM = process.platform === "win32" ? "debrief.exe" : "debrief";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`debrief: ${message}`);
  process.exit(EXIT_ERROR);
}

function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`${PACKAGE}/${PROGRAM}`);
  } catch {
    return fail(
      `the package ${PACKAGE} is not installed. Install ci-debrief again, with its optional ` +
        "dependencies. If none fits this system, build debrief with cargo.",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// Ctrl-C reaches the child from the terminal. Stay for its verdict.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("error", (error) => fail(`cannot start the binary (${error.message}).`));
child.on("exit", (code, signal) => process.exit(code ?? fail(`ended with ${signal}.`)));
