//! What a file's name says, before it is opened.

use crate::paths;
use crate::readers::Claim;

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

/// Tools' default names for reports; `*` stands for any text.
const CONVENTIONAL: &[&str] = &[
    "test-*.xml",
    "junit*.xml",
    "*.junit.xml",
    "*-junit.xml",
    "*_junit.xml",
    "*.trx",
    "*.tap",
    "test-results.xml",
    "testresult.xml",
    "testresults.xml",
    "testng-results.xml",
    "pytest.xml",
    "rspec.xml",
    "ctrf*.json",
    "cucumber-report.json",
    "cucumber.json",
    "lcov.info",
    "*.lcov",
    "coverage.xml",
    "cobertura*.xml",
    "*.cobertura.xml",
    "*.opencover.xml",
    "clover.xml",
    "jacoco*.xml",
    "coverage.out",
    "cover.out",
    "coverage-final.json",
    ".resultset.json",
    "*.cdx.json",
    "*.spdx.json",
    "bom.json",
    "sbom.json",
];

static OTHER: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
    std::sync::LazyLock::new(|| OTHER_EXTENSIONS.split_whitespace().collect());

/// `None` for a file that cannot be a report.
pub fn claim(name: &str) -> Option<Claim> {
    if OTHER.contains(paths::extension(name)) || OTHER_NAMES.contains(&name) {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let fits = |pattern: &&str| match pattern.split_once('*') {
        Some((start, end)) => name
            .strip_prefix(start)
            .is_some_and(|rest| rest.ends_with(end)),
        None => name == **pattern,
    };
    Some(if CONVENTIONAL.iter().any(fits) {
        Claim::Conventional
    } else {
        Claim::None
    })
}
