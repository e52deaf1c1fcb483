// A scratch repository to run debrief in, and small reports to put there.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FIRST_RUN_SECONDS = 1_736_937_000;
const SECONDS_PER_DAY = 86_400;

export class Project {
  #runs = 0;

  constructor(root) {
    this.root = root;
    mkdirSync(root, { recursive: true });
    this.git("init", "-q");
    this.write({ ".gitignore": "reports/\ndebrief-results/\n" });
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), content);
    }
  }

  git(...words) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
    return execFileSync("git", [...identity, ...words], { cwd: this.root, env });
  }

  commit(files) {
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "Change");
  }

  /** Returns the page's path. The environment is empty, so that nothing can be published. */
  run(exitCode, ...options) {
    const time = FIRST_RUN_SECONDS + SECONDS_PER_DAY * this.#runs++;
    const { status, stdout, stderr } = spawnSync(process.env.DEBRIEF, ["--html", ...options], {
      cwd: this.root,
      env: { SOURCE_DATE_EPOCH: String(time) },
      encoding: "utf8",
    });
    assert.equal(status, exitCode, stdout + stderr);
    return join(this.root, "debrief-results/report.html");
  }

  /** The options that compare the next run with the last one, and the last commit with its parent. */
  againstLastRun() {
    const baseline = `${this.root}-baseline`;
    cpSync(join(this.root, "debrief-results"), baseline, { recursive: true });
    writeFileSync(`${this.root}.diff`, this.git("diff", "HEAD~"));
    return ["--baseline", baseline, "--diff", `${this.root}.diff`];
  }
}

function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function junit(file, cases) {
  const written = cases.map(({ suite = "Suite", name, time = 0.004, failure, skip, output }) =>
    [
      `<testcase classname="${escaped(suite)}" name="${escaped(name)}" time="${time}">`,
      failure && `<failure>${escaped(failure)}</failure>`,
      skip && `<skipped message="${escaped(skip)}"/>`,
      output && `<system-out>${escaped(output)}</system-out>`,
      "</testcase>",
    ]
      .filter(Boolean)
      .join(""),
  );
  return `<testsuite name="tests" file="${escaped(file)}">\n${written.join("\n")}\n</testsuite>`;
}

/** Each file has a digit per line, and a space for a line that is not measured. */
export function lcov(files) {
  const records = Object.entries(files).map(([path, hits]) => {
    const lines = [...hits].map((count, at) => (count === " " ? "" : `DA:${at + 1},${count}\n`));
    return `SF:${path}\n${lines.join("")}end_of_record\n`;
  });
  return records.join("");
}

export function cyclonedx(packages, vulnerabilities) {
  return JSON.stringify({
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    components: packages.map(([name, version, license]) => ({
      type: "library",
      "bom-ref": name,
      name,
      version,
      purl: `pkg:npm/${name}@${version}`,
      licenses: [{ license: { name: license } }],
    })),
    vulnerabilities: vulnerabilities.map(({ id, severity, affects, title, url }) => ({
      id,
      description: title,
      source: { url },
      advisories: [{ url }],
      ratings: [{ severity }],
      affects: [{ ref: affects }],
    })),
  });
}
