//! Explains any text as a failure. `\x01` parts its body, message, output and test name.

#![no_main]

use std::sync::LazyLock;

use debrief::model::{Case, Detail, Evidence, Kind, Outcome, PlacedSuite, ReportFile, Suite};
use debrief::{Explainer, Repo, Secrets};

static REPO: LazyLock<Repo> =
    LazyLock::new(|| Repo::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/shop").as_ref()));
static SECRETS: LazyLock<Secrets> =
    LazyLock::new(|| Secrets::new([("TOKEN", "é-secret")].into_iter()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global();
    let mut parts = text.split('\u{1}').map(str::to_owned);
    let [text, message, output, name] = [(); 4].map(|()| parts.next().unwrap_or_default());
    let detail = Some(Box::new(Detail {
        text,
        message,
        output,
        ..Detail::default()
    }));
    let suite = Suite {
        cases: vec![Case {
            detail,
            ..Case::new(name, Outcome::Fail)
        }],
        ..Suite::default()
    };
    let report = ReportFile {
        path: "junit.xml".into(),
        format: "junit",
        kind: Kind::Tests,
        producer: String::new(),
        copies: Vec::new(),
    };
    let run = Evidence {
        reports: vec![report],
        suites: vec![PlacedSuite {
            suite,
            ..PlacedSuite::default()
        }],
        ..Evidence::default()
    };
    let failures = Explainer {
        repo: &REPO,
        secrets: &SECRETS,
        diff: None,
        trusts_source: true,
    }
    .failures(&run);
    // Only a failure whose rules panicked has no kind.
    assert!(failures[0].explanation.kind.is_some());
});
