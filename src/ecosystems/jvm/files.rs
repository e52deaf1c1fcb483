//! How the files of a Maven, Gradle or sbt project are laid out and written.

use crate::ecosystems::code::{Code, Listing};
use crate::ecosystems::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    extensions: &["java", "kt", "kts", "scala", "groovy"],
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
    foreign_folders: &[
        ".m2",
        ".gradle",
        ".ivy2",
        ".sbt",
        ".coursier",
        "test-classes",
        "target/classes",
        "build/resources",
    ],
    dependency_folders: &[".m2"],
    source_roots: &["java", "kotlin", "scala", "groovy"],
    loose_packages: &["kt", "scala", "groovy"],
    class_files: &[
        ("java", ClassFile::Path),
        ("kt", ClassFile::Path),
        ("scala", ClassFile::Path),
        ("groovy", ClassFile::Path),
    ],
    build_folders: &["build", "target"],
    declared_package: Some(declared_package),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["java", "kt", "scala", "groovy"],
    declarations: &[
        "package ",
        "import ",
        "@",
        "interface ",
        "public interface ",
    ],
    inert_files: &["*-info.java"],
    listing: Listing::Component,
    ..Code::C_LIKE
};

/// Scala may spread a package over several clauses.
fn declared_package(source: &str) -> Option<String> {
    let clauses = source
        .lines()
        .filter_map(|line| line.strip_prefix("package "));
    let names = clauses.filter_map(|clause| clause.trim().split([';', ' ', ':']).next());
    let names: Vec<_> = names.filter(|name| *name != "object").collect();
    (!names.is_empty()).then(|| names.join("/").replace('.', "/").replace('`', ""))
}
