//! What debrief knows of each language. A language is one file, and one row of each table here.

mod cpp;
mod dart;
mod dotnet;
mod elixir;
mod go;
mod javascript;
mod jvm;
pub mod layout;
mod others;
mod perl;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;
mod test_names;

use layout::Layout;
pub use test_names::looks_like_test;

/// Where a class name fits files of several languages, the first wins.
pub static LAYOUTS: &[Layout] = &[
    jvm::LAYOUT,
    python::LAYOUT,
    dotnet::LAYOUT,
    ruby::LAYOUT,
    php::LAYOUT,
    swift::LAYOUT,
    cpp::LAYOUT,
    dart::LAYOUT,
    elixir::LAYOUT,
    go::LAYOUT,
    javascript::LAYOUT,
    perl::LAYOUT,
    rust::LAYOUT,
    others::LAYOUT,
];
