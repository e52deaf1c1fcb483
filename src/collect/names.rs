//! What a name says, before anything is opened.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::paths;
use crate::readers::{self, Claim};
use crate::stored::names::TEMPORARY_PREFIX;

/// Sources, documents and binaries.
const OTHER_EXTENSIONS: &str = "\
    7z a aar adoc apk avif bash bat bin bmp bz2 c cc cfg cjs class clj cmake coffee conf cpp crt cs csproj css csv cts cxx \
    d dart db deb def dex diff dll doc docx dylib eot erl ex exe exec exs feature fs gcda gcno gem gif go gradle groovy gz \
    h hbs hpp hs htm html ico ini ipynb jar java jpeg jpg js jsx key kt kts less lib lock lua m map md mdx mjs mk mm mo mod \
    mov mp3 mp4 mts node nupkg o obj otf parquet patch pdb pdf pem php pl plist pm png po profdata profraw properties props \
    proto ps1 py pyc pyi r rb resx rlib rmeta rs rst sass scala scss sh sln snap so sql sqlite sum svelte svg swift t tar \
    targets tf tgz tiff toml ts tsx ttf vb vue war wasm wav webm webp whl woff woff2 xaml xls xlsx xsd xz yaml yml zip zst";
const OTHER_NAMES: &[&str] = &[
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "composer.json",
    "pom.xml",
    crate::stored::names::RESULTS,
    crate::stored::names::EVIDENCE,
];

/// As in `test-results`, `surefire-reports` and `bazel-testlogs`.
const RESULTS_WORDS: &[&str] = &[
    "results",
    "reports",
    "testresults",
    "testlogs",
    "coverage",
    "junit",
];
/// TestNG's.
const RESULTS_FOLDER: &str = "test-output";

pub fn may_be_report(path: &str) -> bool {
    static OTHER: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| OTHER_EXTENSIONS.split_whitespace().collect());
    if OTHER.contains(paths::extension(path)) {
        return false;
    }
    let name = paths::split(path).1;
    !OTHER_NAMES.contains(&name) && !is_temporary(name)
}

pub fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX)
}

pub fn claim(name: &str) -> Claim {
    if readers::is_conventional_name(&name.to_ascii_lowercase()) {
        Claim::Conventional
    } else {
        Claim::None
    }
}

/// Whether runners or people give this name to a folder of reports.
pub fn is_results_folder(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == RESULTS_FOLDER
        || name
            .split(['-', '_', '.'])
            .any(|word| RESULTS_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_a_report_is_skipped_by_name() {
        assert!(may_be_report("out/cover.txt") && may_be_report("results"));
        assert!(!may_be_report("src/junit.rs") && !may_be_report("out/.debrief-x1Yz"));
    }

    #[test]
    fn a_results_folder_is_known_by_a_whole_word() {
        assert!(is_results_folder("TestResults") && is_results_folder("bazel-testlogs"));
        assert!(!is_results_folder("result") && !is_results_folder("pgdata"));
    }
}
