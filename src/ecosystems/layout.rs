//! Where a language keeps things: the facts by which files are found and paths are mapped.

/// In the name of a file or a folder, one `*` stands for any text.
pub struct Layout {
    /// Of its source files.
    pub extensions: &'static [&'static str],
    /// Files that make their folder a component.
    pub manifests: &'static [&'static str],
    /// Folders into which a module is built, and its reports written.
    pub build_folders: &'static [&'static str],
    /// Folders of dependencies, caches and copies, as `name` or `parent/name`. They hold neither
    /// the repository's files nor this job's results.
    pub foreign_folders: &'static [&'static str],
    /// Entries that show their folder to hold installed packages, as `entry` or `folder/entry`.
    pub installation_marks: &'static [&'static str],
    /// Sibling folders that are a build tool's own wherever the first of them is present.
    pub build_state: &'static [&'static str],
    /// A stated path through one of these maps only if the repository has that folder too.
    pub dependency_folders: &'static [&'static str],
    /// Parts of absolute paths that lead into the toolchain or the system.
    pub system_places: &'static [&'static str],
    /// Folders in which its packages start.
    pub source_roots: &'static [&'static str],
    /// Extensions of files that may leave their common package out of their folders.
    pub loose_packages: &'static [&'static str],
    /// By extension, how a test's class name leads to its file.
    pub class_files: &'static [(&'static str, ClassFile)],
    /// Extensions by which the name of a class or a suite is taken for a file.
    pub suite_files: &'static [&'static str],
    /// The same, where the name must have a folder too: `cart.py` could be a module's name.
    pub suite_paths: &'static [&'static str],
    pub installed_copies: Option<InstalledCopies>,
    pub import_paths: Option<ImportPaths>,
    /// Where reports name a file by its package and name: finds the package that a file's text
    /// declares, as a path.
    pub declared_package: Option<fn(&str) -> Option<String>>,
    pub generated_notice: Option<GeneratedNotice>,
    /// A command by which its usual runner writes a report. `None` where that needs no asking.
    pub report_command: Option<&'static str>,
}

impl Layout {
    pub const EMPTY: Self = Self {
        extensions: &[],
        manifests: &[],
        build_folders: &[],
        foreign_folders: &[],
        installation_marks: &[],
        build_state: &[],
        dependency_folders: &[],
        system_places: &[],
        source_roots: &[],
        loose_packages: &[],
        class_files: &[],
        suite_files: &[],
        suite_paths: &[],
        installed_copies: None,
        import_paths: None,
        declared_package: None,
        generated_notice: None,
        report_command: None,
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassFile {
    /// `com.acme.CartTest` is in `com/acme/CartTest.java`.
    Path,
    /// `Shop.Tests.TaxTests` is in a `TaxTests.cs`, in any folder.
    Name,
    /// `tests.test_cart.TestTotal` is in `tests/test_cart.py`.
    Module,
}

/// For a language whose tests may run an installed copy of the project.
pub struct InstalledCopies {
    /// What precedes the module's own path in the path of a copy.
    pub marker: &'static str,
    /// Folders from which a project's packages are installed, besides its top.
    pub built_from: &'static [&'static str],
}

/// For a language whose reports name a file by its module's import path.
pub struct ImportPaths {
    pub extension: &'static str,
    pub manifest: &'static str,
    /// Finds the module's import path in the manifest's text.
    pub module_path: fn(&str) -> Option<&str>,
}

/// For a language whose generators agree on a notice at the start of their files.
pub struct GeneratedNotice {
    pub is_in: fn(&str) -> bool,
    /// What the names of such files often hold.
    pub usual_in_names: &'static [&'static str],
}
