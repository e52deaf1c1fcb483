//! The id that each kind of problem shows. The manual's tables are generated from this list.

/// What a kind of problem does to the status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The evidence cannot be trusted.
    Error,
    /// A validation issue: odd, but no reason for a status by itself.
    Issue,
}

macro_rules! catalogue {
    ($($code:ident = $level:ident $id:literal $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $(#[doc = $meaning] $code),*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$code => $id),* }
            }

            pub fn level(self) -> Level {
                match self { $(Self::$code => Level::$level),* }
            }

            /// What it means and what to do, as the manual says it.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$code => $meaning),* }
            }
        }
    };
}

catalogue! {
    ReportUnread = Error "observe.report_unread"
        "A report was rejected; the others are still read. If it ends early or is empty, its writer died, often from a timeout or the memory limit. If it is not valid XML or JSON, two processes probably wrote to it: give each shard its own file. A link such as `bazel-testlogs` is never followed: name it, or `exclude` it";

    NoReport = Error "observe.no_report"
        "Nothing was found. [Make the runner write a report](formats.md#making-a-runner-write-a-report). If the message says that yours was left out, name the file. The container action cannot see `/tmp`";

    PathUnmatched = Error "observe.path_unmatched"
        "A path, folder or glob that you named leads to no report";

    RunTooLarge = Error "observe.run_too_large"
        "The reports together have [too many files, tests or lines](limits.md). Judge parts of them in separate jobs";

    NoTests = Error "observe.no_tests"
        "The test reports list no test, or no test ran where the baseline's did. Check the runner's filters. If it is expected, set `allow-empty`";

    ReportsMissing = Error "observe.reports_missing"
        "There are fewer distinct test reports than `expect-reports`. A shard probably died; see its log";

    Overwritten = Error "observe.report_overwritten"
        "On GitLab, several jobs kept different test reports under one path, and all but one were lost. [Give each job its own folder](recipes.md#gitlab)";
    SilentComponent = Error "observe.component_silent"
        "A [component](monorepos.md) has tests in the [baseline](baseline.md), its code changed, and none of them ran. Its runner probably died. If another job tests it now, add its folder to `exclude`";

    Crashed = Error "run.crashed"
        "A report says that its run crashed, or counts a failure that it does not list. See the runner's log";

    StepFailed = Error "run.step_failed"
        "The tests did not end well, and no failed test accounts for that. If the step that failed is a linter or the like, [pass `test-outcome`](recipes.md#letting-debrief-decide)";

    NothingMeasured = Error "gate.nothing_measured"
        "A gate is set, and [what it needs](verdict.md#gates) is missing";

    Strict = Error "validation.strict"
        "There is a validation issue, and `strict` is on";

    Template = Error "report.template"
        "A template that you replaced is broken. The built-in ones were used instead";

    OutputUnwritten = Error "report.unwritten"
        "A file of the output folder cannot be written: the disk is full, the folder is read-only, or a file of that name is not debrief's. The log and the job summary still have the verdict";

    DuplicateId = Issue "duplicate-id"
        "Several tests have one id. Rename them, so that each result can be told from the others";

    MissingId = Issue "missing-id"
        "A test has no name. It counts, but cannot be followed from run to run";

    QuarantineUnmatched = Issue "quarantine.unmatched"
        "An entry of the [quarantine](baseline.md#quarantine) matches no test. Correct it or remove it";

    OutsideRepository = Issue "coverage.outside_repository"
        "Coverage names files that the repository lacks. Check out the sources in this job. Otherwise they are dependencies or generated files, or two files fit one path equally well";

    Stale = Issue "observe.report_stale"
        "Reports of an earlier run were [left out](search.md#stale-reports). Delete them before the tests run, or keep them out of the cache";

    SettingsUnread = Issue "settings.file_unread"
        "There is a `debrief.toml` in a subfolder, and only the one at the top is read. Move what it sets there, or name it with `config`";

    FileSkipped = Issue "observe.file_skipped"
        "A build folder is a link, so a report behind it would be missed. Name it to have it searched, or `exclude` it";

    FolderUnread = Issue "observe.folder_unread"
        "A folder cannot be listed, so a report in it would be missed";

    UnsupportedSbom = Issue "sbom.unsupported"
        "The search found an SBOM in another format or version. Have the tool write CycloneDX or SPDX 2 as JSON. Under a gate on the SBOM, it is `observe.report_unread`";

    UnlistedPackage = Issue "sbom.unlisted_package"
        "A vulnerability names no package of its SBOM. It still counts";
}
