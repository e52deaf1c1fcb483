//! Points and plans as a tree. A subtest's lines are deeper, and come before its parent's point:
//!
//! ```text
//!     not ok 1 - adds
//!     1..1
//! not ok 1 - cart
//! ```
//!
//! gives the one case `cart › adds`. A parent is a case only where it fails and no subtest does.

use super::point::Point;
use crate::model::ReportLimit;
use crate::readers::limits;
use crate::readers::reject::Result;
use crate::readers::tests::outline::{Item, Origin, Outline, Role};
use crate::text::counted;

/// The points at one indentation since their parent began.
#[derive(Default)]
struct Level {
    indent: usize,
    planned: Option<usize>,
    points: usize,
    failed: bool,
    items: Vec<Item>,
}

impl Level {
    /// Completes a sentence, where the points do not meet the plan.
    fn missed_plan(&self) -> Option<String> {
        let planned = self.planned.filter(|planned| *planned != self.points)?;
        let planned = counted(planned, "test");
        Some(format!("plans {planned} and lists {}.", self.points))
    }
}

#[derive(Default)]
pub struct Stream {
    /// The last comment at the margin, in a stream that opened with its version.
    pub heading: Option<String>,
    /// The script that printed it, where a harness says.
    pub script: Option<Box<str>>,
    top: Level,
    subtests: Vec<Level>,
    /// It is known to have ended badly, which explains any plan that it did not meet.
    has_crashed: bool,
}

impl Stream {
    pub fn has_points(&self) -> bool {
        self.top.points > 0
    }

    pub fn is_complete(&self) -> bool {
        self.top.planned == Some(self.top.points)
    }

    /// Plans add up, for streams may be written one after another.
    pub fn plan(&mut self, indent: usize, count: usize) -> Result<()> {
        let level = if indent == 0 {
            &mut self.top
        } else {
            self.level(indent)?
        };
        level.planned = Some(level.planned.unwrap_or(0).saturating_add(count));
        Ok(())
    }

    pub fn bail_out(&mut self, line: String) {
        if !std::mem::replace(&mut self.has_crashed, true) {
            self.top.items.push(Item::Crash(line));
        }
    }

    /// A script's exit code is also its count of failures, so it is news only if nothing failed.
    pub fn dubious(&mut self, words: &str) {
        if !self.top.failed {
            self.bail_out(format!("{} ended badly. {words}", self.subject()));
        }
    }

    pub fn add(&mut self, indent: usize, point: Point) -> Result<()> {
        let class = match &self.heading {
            Some(heading) if !point.has_dash => heading.clone(),
            _ => String::new(),
        };
        let case = point.case;
        let subtests = self.take_subtests(indent);
        let level = self.level(indent)?;
        level.points += 1;
        level.failed |= case.failed() || subtests.failed;
        if !subtests.items.is_empty() {
            level.items.open(Role::Suite, &case.name);
            level.items.extend(subtests.items);
            level.items.push(Item::Close);
        }
        let is_leaf = subtests.points == 0 && !point.is_suite;
        if is_leaf || (case.failed() && !subtests.failed) {
            let origin = Origin {
                class: &class,
                file: "",
            };
            level.items.case(origin, case);
        }
        Ok(())
    }

    /// The items that no later line can change.
    pub fn take_settled(&mut self) -> Vec<Item> {
        std::mem::take(&mut self.top.items)
    }

    pub fn finish(mut self) -> Vec<Item> {
        let orphans = self.take_subtests(0);
        let mut items = self.take_settled();
        items.extend(orphans.items);
        let fault = match self.top.planned {
            None => Some("has no plan line, so its producer may have died.".into()),
            Some(_) => self.top.missed_plan(),
        };
        if let Some(fault) = fault
            && !self.has_crashed
        {
            items.push(Item::Crash(format!("{} {fault}", self.subject())));
        }
        items
    }

    fn subject(&self) -> &str {
        self.script.as_deref().unwrap_or("it")
    }

    fn level(&mut self, indent: usize) -> Result<&mut Level> {
        if indent > self.subtests.last().map_or(0, |level| level.indent) {
            self.subtests.push(Level {
                indent,
                ..Level::default()
            });
        }
        limits::check(ReportLimit::Nesting, self.subtests.len())?;
        Ok(self.subtests.last_mut().unwrap_or(&mut self.top))
    }

    /// Takes all that is deeper than `indent`.
    fn take_subtests(&mut self, indent: usize) -> Level {
        let deeper = self
            .subtests
            .partition_point(|level| level.indent <= indent);
        let mut taken = Level::default();
        for level in self.subtests.drain(deeper..) {
            let missed = level.missed_plan();
            taken.points += level.points;
            taken.failed |= level.failed;
            taken.items.extend(level.items);
            taken
                .items
                .extend(missed.map(|fault| Item::Crash(format!("it {fault}"))));
        }
        taken
    }
}
