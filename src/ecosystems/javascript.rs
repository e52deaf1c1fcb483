//! JavaScript and TypeScript.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    manifests: &["package.json", "deno.json"],
    foreign_folders: &[
        "node_modules",
        "bower_components",
        ".npm",
        ".yarn",
        ".pnpm-store",
        ".nx",
        ".turbo",
        ".nyc_output",
    ],
    dependency_folders: &["node_modules"],
    suite_files: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"],
    ..Layout::EMPTY
};
