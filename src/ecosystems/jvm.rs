//! Java, Kotlin, Scala and Groovy.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
    foreign_folders: &[
        ".m2",
        ".gradle",
        ".ivy2",
        "target/test-classes",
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
    ..Layout::EMPTY
};
