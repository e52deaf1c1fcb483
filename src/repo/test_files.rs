//! The source file of a suite, from whatever its report says of it.
//!
//! Few runners state the file. Vitest puts it in place of the class, and JUnit and pytest give a
//! class name that spells it: `tests.test_cart.TestTotal` is in `tests/test_cart.py`.

use super::conventions;
use super::ranking::Context;
use super::resolve::Resolver;
use super::tree::File;
use crate::ecosystems::layout::ClassFile;
use crate::model::Suite;
use crate::paths;

/// What may follow a class's own name: a nested class, parameters or type arguments.
const CLASS_NAME_ENDS: [char; 5] = ['$', '+', '(', '[', '`'];
const MAX_NESTED_CLASSES: usize = 3;

impl Suite {
    /// The path that the report gives, as the file or in place of a class or suite name.
    pub fn stated_file(&self) -> Option<&str> {
        if !self.file.is_empty() {
            return Some(&self.file);
        }
        let names = [&self.class].into_iter().chain(&*self.ancestors);
        names
            .map(String::as_str)
            .find(|name| conventions::is_file_name(name))
    }
}

pub fn find<'r>(resolver: Resolver<'r>, suite: &Suite, context: &Context) -> Option<File<'r>> {
    let stated = suite
        .stated_file()
        .and_then(|file| resolver.locate(file, context));
    stated.or_else(|| class_file(resolver, &suite.class, context))
}

fn class_file<'r>(resolver: Resolver<'r>, class: &str, context: &Context) -> Option<File<'r>> {
    let class = class.split(CLASS_NAME_ENDS).next()?;
    if class.is_empty() || class.contains([' ', '/']) {
        return None;
    }
    let mut class = class.replace('.', "/");
    if class.contains(['\\', ':']) {
        class = class.replace('\\', "/").replace("::", "/");
    }
    let is_class = |path: &&str| paths::split(path).1.starts_with(char::is_uppercase);
    let test_module = paths::ancestors(&class)
        .take(MAX_NESTED_CLASSES + 1)
        .find(|path| !is_class(path))
        .filter(|module| module.contains("test") || module.contains("spec"));
    let class = Some(class.as_str()).filter(is_class);
    conventions::class_files().find_map(|(extension, rule)| {
        let stem = match rule {
            ClassFile::Module => test_module?,
            ClassFile::Path | ClassFile::Name => class?,
        };
        let path = [stem, ".", extension].concat();
        if !resolver.has_name_of(&path) {
            return None;
        }
        let found = resolver.resolve(&path, context)?;
        (found.is_certain || rule == ClassFile::Name).then_some(found.file)
    })
}
