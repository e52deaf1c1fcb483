//! A runner's own word that something besides a test went wrong.
//!
//! A runner exits with 1 for one old failure, and with 1 for that and an unhandled error which its
//! report leaves out. Only its output tells the two apart, so `fail-on: new` asks here.

struct Phrase {
    start: &'static str,
    rest: &'static str,
}

const fn phrase(start: &'static str, rest: &'static str) -> Phrase {
    Phrase { start, rest }
}

/// How such a line starts, and what it then holds.
const PHRASES: &[Phrase] = &[
    phrase("● Test suite failed to run", ""),
    phrase("Jest: ", "coverage threshold"),
    phrase("Vitest caught ", "unhandled error"),
    phrase("ERROR: Coverage for ", "threshold"),
    phrase("Timed out waiting ", "for the test suite to run"),
    phrase("", " not a part of any test, see above for details"),
    phrase("INTERNALERROR>", ""),
    phrase("FAIL Required test coverage", ""),
    phrase("FAIL\t", "[build failed]"),
    phrase("FAIL\t", "[setup failed]"),
];

/// The first line that says so.
pub fn find(output: &str) -> Option<&str> {
    let says_so = |line: &&str| PHRASES.iter().any(|phrase| phrase.is_in(line));
    output.lines().map(str::trim).find(says_so)
}

impl Phrase {
    fn is_in(&self, line: &str) -> bool {
        let after_start = line.strip_prefix(self.start);
        after_start.is_some_and(|after| after.contains(self.rest))
    }
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn a_runners_own_line_is_found() {
        for line in [
            "● Test suite failed to run",
            "Jest: \"global\" coverage threshold for lines (90%) not met: 50%",
            "Vitest caught 1 unhandled error during the test run.",
            "ERROR: Coverage for lines (50%) does not meet global threshold (90%)",
            "Timed out waiting 8s for the test suite to run",
            "2 errors were not a part of any test, see above for details",
            "INTERNALERROR> Traceback (most recent call last):",
            "FAIL Required test coverage of 90% not reached. Total coverage: 50.00%",
            "FAIL\tshop/cart [build failed]",
            "FAIL\tshop/cart [setup failed]",
        ] {
            assert_eq!(find(&format!("ok\n  {line}\nok")), Some(line));
        }
    }

    #[test]
    fn a_failed_test_is_no_such_line() {
        let output = "● adds\nFAIL\tshop/cart\t0.01s\nExpected: \"● Test suite failed to run\"";
        assert_eq!(find(output), None);
    }
}
