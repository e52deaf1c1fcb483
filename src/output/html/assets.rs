//! The page's script and style, each joined from its files and named by its hash.
//!
//! The content security policy allows those two hashes and nothing else. The modules become one by
//! dropping their imports, so no two may declare the same top-level name.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::Value;
use serde::Serialize;
use sha2::{Digest, Sha256};

macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(include_str!(concat!("../../../templates/html/", $folder, "/", $name))),*]
    };
}

/// Each after those that it imports.
const MODULES: &[&str] = files!["scripts":
    "dom.js", "format.js", "address.js", "blocks.js", "parts.js", "list.js", "filters.js",
    "explorer.js", "plot.js", "overview.js", "failure.js", "failures.js", "tests.js",
    "highlight.js", "source.js", "stepper.js", "tree.js", "coverage.js", "dependencies.js",
    "keys.js", "main.js",
];

const STYLES: &[&str] = files!["styles":
    "theme.css", "icons.css", "frame.css", "parts.css", "overview.css", "explorer.css",
    "detail.css", "coverage.css",
];

#[derive(Serialize)]
pub struct Asset {
    text: Value,
    hash: Value,
}

impl Asset {
    /// Lines end in `\n` whatever the checkout did, since a browser hashes them so.
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        let hash = format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(&text)));
        Self {
            text: Value::from_safe_string(text),
            hash: Value::from_safe_string(hash),
        }
    }
}

pub fn script() -> Asset {
    Asset::of(MODULES.iter().flat_map(|module| without_imports(module)))
}

pub fn style() -> Asset {
    Asset::of(STYLES.iter().flat_map(|style| style.lines()))
}

fn without_imports(module: &str) -> Vec<&str> {
    let mut kept = Vec::new();
    let mut is_in_import = false;
    for line in module.lines() {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.ends_with(';');
        } else {
            kept.push(line);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_of_several_lines_is_dropped_whole() {
        let module =
            "import {\r\n  a,\r\n} from \"./a.js\";\r\nimport { b } from \"./b.js\";\r\na(b);\r\n";
        assert_eq!(without_imports(module), ["a(b);"]);
    }

    #[test]
    fn no_asset_ends_its_own_element() {
        for text in MODULES.iter().chain(STYLES) {
            for markup in ["<script", "</script", "</style", "<!--"] {
                assert!(!text.to_lowercase().contains(markup), "{markup}");
            }
        }
    }
}
