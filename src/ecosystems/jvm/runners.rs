//! How to have Maven or Gradle run one test again.

use crate::ecosystems::runner::{Command, FailedTest, Runner};
use crate::paths;

pub const BUILD_TOOL: Runner = Runner {
    name: "Maven or Gradle",
    recognises: |test| test.is_in(&["java", "kt", "groovy"]),
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let has = |folder: &str, name: &str| (test.exists)(&paths::join(folder, name));
    // A display name selects nothing, so its whole class runs.
    let selector = |separator: char| match test.method() {
        method if method.is_empty() || method.contains(' ') => test.class.to_owned(),
        method => format!("{}{separator}{method}", test.class),
    };
    if has(test.component, "pom.xml") {
        return Some(
            test.command("mvn test")
                .arg(format!("-Dtest={}", selector('#'))),
        );
    }
    let top = paths::ancestors(test.component).find(|folder| has(folder, "gradlew"))?;
    let task = paths::join(paths::below(top, test.component)?, "test").replace('/', ":");
    Some(
        Command::new(top, "./gradlew")
            .arg(format!(":{task}"))
            .arg("--tests")
            .arg(selector('.')),
    )
}
