//! The names that test code has in every language.

use crate::paths;

/// As in `test_cart.py`, `cart.spec.ts` and `Shop.Tests/`.
const TEST_WORDS: &[&str] = &[
    "test", "tests", "spec", "specs", "Tests", "cy", "e2e", "conftest",
];
/// As in `CartTest.java`.
const TEST_CLASS_ENDINGS: &[&str] = &["Test", "Tests", "Spec", "IT"];

/// Whether a file is test code, by the usual names.
pub fn looks_like_test(path: &str) -> bool {
    let (folder, name) = paths::split(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut words = stem
        .split(['.', '_', '-'])
        .chain(folder.split(['/', '.', '_']));
    TEST_CLASS_ENDINGS.iter().any(|end| stem.ends_with(end))
        || words.any(|word| TEST_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::looks_like_test;

    #[test]
    fn a_test_is_known_by_a_whole_word_of_its_path() {
        for path in [
            "test_cart.py",
            "cart.spec.ts",
            "Shop.Tests/Tax.cs",
            "a/CartIT.java",
            "__tests__/a.js",
        ] {
            assert!(looks_like_test(path), "{path}");
        }
        for path in ["contest.py", "latest/cart.js", "src/Inspector.java"] {
            assert!(!looks_like_test(path), "{path}");
        }
    }
}
