name: debrief
description: One verdict and one readable report from a job's test reports, coverage and SBOMs.
branding:
  icon: check-circle
  color: green

inputs:
  token:
    description: For the comment, the diff and the baseline.
    default: ${{ github.token }}
  job-status:
    description: Stands in for test-outcome where that is not set. Leave it as it is.
    default: ${{ job.status }}
  job-context:
    description: Tells the callers of a reusable workflow apart. Leave it as it is.
    default: ${{ toJSON(job) }}
  matrix:
    description: Tells matrix legs apart where key is not set. Leave it as it is.
    default: ${{ toJSON(matrix) }}
  # The settings, generated. None has a default here, so that debrief.toml can supply it.
  reports:
    description: "Files, folders or globs to read. By default, the current folder is searched (report, one on each line)."
  root:
    description: "What the outputs' paths are relative to. By default the top of the git checkout, else the current folder (dir)."
  config:
    description: "The settings file. By default debrief.toml in the root, if it is there (file)."
  exclude:
    description: "Leave matching files and folders out of the search (glob, one on each line)."
  ignore-coverage:
    description: "Source files that no coverage figure or gate counts (glob, one on each line)."
  verbose:
    description: "Log what was decided and why, on standard error (true or false)."
  output:
    description: "Where the results go (dir)."
  junit:
    description: "Also write junit-results.xml (true or false)."
  cobertura:
    description: "Also write cobertura.xml, the merged coverage with repository paths (true or false)."
  html:
    description: "Also write report.html, the whole run in one page (true or false)."
  html-source:
    description: "Whose source report.html holds. By default `changed` on GitHub and GitLab, else `all` (changed, all, none)."
  timestamp:
    description: "Also keep a copy of latest.md, named after the time (true or false)."
  debug:
    description: "Also write a JSON file under debug/ for each test that the Markdown lists (true or false)."
  include-passing:
    description: "List passing tests in latest.md too (true or false)."
  title:
    description: "The heading of latest.md (text)."
  project:
    description: "The project's name in the results. By default the repository's (name)."
  templates:
    description: "A folder of templates that replace the built-in ones of the same name (dir)."
  test-root:
    description: "Tests are grouped by their folder below this one. By default the root (dir)."
  retries:
    description: "Take a repeated test for a retry, and count its last attempt (true or false)."
  allow-empty:
    description: "Do not count it as an error if there is no report, or no test (true or false)."
  expect-reports:
    description: "Fewer distinct test reports than this is an error (n)."
  test-outcome:
    description: "How the test step ended. Anything but success, with no failed test, is an error (success, failure, cancelled, skipped)."
  strict:
    description: "Make every validation issue, such as two tests with one id, an error (true or false)."
  skip-validation:
    description: "Do not check test ids, and leave validation issues out (true or false)."
  fail-on:
    description: "Which outcomes set the exit code. `new` exits with 0 if the base branch has the same failures (any, new, never)."
  diff:
    description: "The change, as a unified diff; - is standard input. By default GitHub or GitLab is asked (file)."
  baseline:
    description: "The output folder of a run on the base branch. By default it is fetched from GitHub or GitLab (dir)."
  min-coverage:
    description: "Fail below this percentage of covered lines (percent)."
  min-branch-coverage:
    description: "Fail below this percentage of covered branches (percent)."
  min-patch-coverage:
    description: "Fail below this percentage of covered lines among those that the change adds (percent)."
  max-coverage-drop:
    description: "Fail if line coverage is more than this many points below the baseline's (percent)."
  max-lost-tests:
    description: "Fail if the change deletes or skips more than this many of the baseline's tests (n)."
  fail-on-severity:
    description: "Fail on a vulnerability of this severity or worse, or of unknown severity (critical, high, medium, low, info, none, unknown)."
  allow-vulnerability:
    description: "Accept this vulnerability: it is still shown, and trips no gate (id, one on each line)."
  deny-license:
    description: "Fail on a package that can only be used under this licence: an SPDX id, or a family such as GPL (id, one on each line)."
  allow-package:
    description: "Accept this package: its findings are still shown, and trip no gate (name, one on each line)."
  comment:
    description: "When to comment on the pull or merge request. `on-failure` still turns a red comment green (always, on-failure, never)."
  key:
    description: "Tells this job's comment and baseline from other jobs'. By default the workflow, job, system and matrix values (name)."
  upload:
    description: "Let debrief save workflow artifacts of its own (true or false)."
  api-timeout:
    description: "How long to wait for each answer from GitHub or GitLab (seconds)."

outputs:
  status:
    description: pass, fail or error.
  total:
    description: How many tests there are, each cause of an error counted as one.
  passed:
    description: How many tests passed.
  failed:
    description: How many tests failed.
  errored:
    description: How many causes of an error there are.
  skipped:
    description: How many tests were skipped.
  flaky:
    description: How many tests passed only on a retry.
  coverage:
    description: Line coverage in percent, rounded down. Empty if none was measured.
  patch-coverage:
    description: The same for the lines that the change adds.
  vulnerabilities:
    description: How many distinct vulnerabilities there are. Empty if no SBOM was scanned.
  markdown-file:
    description: The path of latest.md.
  results-file:
    description: The path of ci-results.json.
  evidence-file:
    description: The path of evidence.json.
  junit-file:
    description: The path of junit-results.xml. Empty if it is not written.
  cobertura-file:
    description: The path of cobertura.xml. Empty if it is not written.
  html-file:
    description: The path of report.html. Empty if it is not written.
  html-url:
    description: The link to report.html. Empty if it was not uploaded.

runs:
  using: docker
  image: Dockerfile
  # With no shell in between, which would drop the inputs that have a hyphen.
  entrypoint: /usr/local/bin/debrief
