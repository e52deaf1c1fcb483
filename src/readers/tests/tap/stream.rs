//! Points and plans as a tree. A subtest's lines are deeper, and come before its parent's point.

use super::point::Point;
use crate::readers::reject::{self, Result};
use crate::readers::tests::outline::{Item, Origin, Outline, Role};
use crate::readers::xml::MAX_NESTING;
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
    fn check_plan(&mut self, needs_one: bool) {
        let crash = match self.planned {
            Some(planned) if planned != self.points => {
                format!(
                    "it plans {} and lists {}.",
                    counted(planned, "test"),
                    self.points
                )
            }
            None if needs_one => "it has no plan line, so its producer may have died.".into(),
            _ => return,
        };
        self.items.push(Item::Crash(crash));
    }
}

#[derive(Default)]
pub struct Stream {
    /// The last comment at the margin, in a stream that opened with its version.
    pub heading: Option<String>,
    top: Level,
    subtests: Vec<Level>,
    bailed_out: bool,
}

impl Stream {
    pub fn has_points(&self) -> bool {
        self.top.points > 0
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
        if !std::mem::replace(&mut self.bailed_out, true) {
            self.top.items.push(Item::Crash(line));
        }
    }

    fn level(&mut self, indent: usize) -> Result<&mut Level> {
        if indent > self.subtests.last().map_or(0, |level| level.indent) {
            self.subtests.push(Level {
                indent,
                ..Level::default()
            });
        }
        if self.subtests.len() > MAX_NESTING {
            return Err(reject::too_deep());
        }
        Ok(self.subtests.last_mut().unwrap_or(&mut self.top))
    }

    /// Takes all that is deeper than `indent`.
    fn take_subtests(&mut self, indent: usize) -> Level {
        let mut taken = Level::default();
        for mut level in self.subtests.split_off(
            self.subtests
                .partition_point(|level| level.indent <= indent),
        ) {
            level.check_plan(false);
            taken.points += level.points;
            taken.failed |= level.failed;
            taken.items.extend(level.items);
        }
        taken
    }

    pub fn add(
        &mut self,
        indent: usize,
        Point {
            case,
            is_suite,
            has_dash,
            ..
        }: Point,
    ) -> Result<()> {
        let class = self
            .heading
            .clone()
            .filter(|_| !has_dash)
            .unwrap_or_default();
        let subtests = self.take_subtests(indent);
        let level = self.level(indent)?;
        level.points += 1;
        level.failed |= case.failed() || subtests.failed;
        if !subtests.items.is_empty() {
            level
                .items
                .open(Role::Suite, &case.name)
                .extend(subtests.items);
            level.items.push(Item::Close);
        }
        if (subtests.points == 0 && !is_suite) || (case.failed() && !subtests.failed) {
            level.items.case(
                Origin {
                    class: &class,
                    file: "",
                },
                case,
            );
        }
        Ok(())
    }

    pub fn finish(mut self, items: &mut Vec<Item>) {
        let orphans = self.take_subtests(0);
        self.top.items.extend(orphans.items);
        if !self.bailed_out {
            self.top.check_plan(true);
        }
        items.extend(self.top.items);
    }
}
