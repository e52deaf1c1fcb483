//! A report as a flat list of openings, cases and closings.
//!
//! Readers only say what they see, and each piece of a large report makes a list of its own. What
//! follows from the lists is decided in `tree`, once for all formats.

use jiff::Timestamp;

use crate::model::{Case, Suite};

pub enum Item {
    Open(Box<Header>),
    Close,
    Cases(Suite),
    /// The enclosing suite says that this many of its tests failed.
    Declared(u32),
    /// A failure that the runner expected, and that its suites may still count.
    ExpectedFailure,
    /// The enclosing suite says that it could not run to its end.
    Crash(String),
    /// What the enclosing suite printed, or said of its failure.
    Output(String),
}

#[derive(Default)]
pub struct Header {
    pub name: String,
    pub file: String,
    pub host: String,
    pub started: Option<Timestamp>,
    /// How many tests it says that it has; 0 where it does not say.
    pub tests: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// The document itself: its name tells the producer.
    Root,
    #[default]
    Suite,
    /// Its name is its cases' class.
    Class,
}

/// What a case says of where it belongs. Either may be empty.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub class: &'a str,
    pub file: &'a str,
}

/// The class of a case whose name is a whole id already.
pub const STANDS_ALONE: &str = "\0";

impl<'a> Origin<'a> {
    /// For a case whose name is a whole id already.
    pub fn alone_in(file: &'a str) -> Self {
        Self {
            class: STANDS_ALONE,
            file,
        }
    }
}

impl Item {
    pub fn open(role: Role, name: &str) -> Self {
        Self::Open(Box::new(Header {
            name: name.into(),
            role,
            ..Header::default()
        }))
    }
}

/// The list of items, as readers write it.
pub trait Outline {
    fn open(&mut self, role: Role, name: &str);
    fn open_with(&mut self, header: Header);
    fn declare(&mut self, failures: u32);
    fn case(&mut self, origin: Origin, case: Case);
}

impl Outline for Vec<Item> {
    fn open(&mut self, role: Role, name: &str) {
        self.push(Item::open(role, name));
    }

    fn open_with(&mut self, header: Header) {
        self.push(Item::Open(Box::new(header)));
    }

    fn declare(&mut self, failures: u32) {
        if failures > 0 {
            self.push(Item::Declared(failures));
        }
    }

    fn case(&mut self, Origin { class, file }: Origin, case: Case) {
        let repeats_name = !class.is_empty() && class == &*case.name;
        let class = if repeats_name { STANDS_ALONE } else { class };
        match self.last_mut() {
            Some(Item::Cases(last)) if last.class == class && last.file == file => {
                last.cases.push(case);
            }
            _ => {
                let mut cases = Vec::with_capacity(likely_case_count(self));
                cases.push(case);
                self.push(Item::Cases(Suite {
                    class: class.into(),
                    file: file.into(),
                    cases,
                    ..Suite::default()
                }));
            }
        }
    }
}

/// For the next list of cases: what a suite that has just opened declares, within reason.
fn likely_case_count(items: &[Item]) -> usize {
    const MAX_TRUSTED: usize = 64;
    match items {
        [.., Item::Open(header)] | [.., Item::Open(header), Item::Declared(_)] => {
            header.tests.clamp(1, MAX_TRUSTED)
        }
        _ => 1,
    }
}
