//! How a JavaScript project's files are laid out and written.

use crate::ecosystems::code::Code;
use crate::ecosystems::layout::Layout;

pub const LAYOUT: Layout = Layout {
    extensions: &[
        "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte",
    ],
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
        ".stryker-tmp",
        ".cache/Cypress",
        ".cache/ms-playwright",
    ],
    dependency_folders: &["node_modules"],
    suite_files: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"],
    report_command: Some("jest --json --outputFile=jest-results.json"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
    declarations: &[
        "import ",
        "interface ",
        "type ",
        "declare ",
        "export interface ",
        "export type ",
        "export declare ",
        "export {",
        "export *",
        "export default interface ",
        "| ",
        "& ",
        "#!",
        "'use ",
        "\"use ",
    ],
    inert_files: &[
        "*.d.ts",
        "*.d.mts",
        "*.d.cts",
        "gulpfile.*",
        "Gruntfile.*",
        "knexfile.*",
    ],
    ..Code::C_LIKE
};
