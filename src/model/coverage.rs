//! Coverage of one file, in a form that merges the same in any order.

use super::Ratio;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u32,
    pub hits: u32,
}

/// A function, a branch or a line's worth of branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub key: u64,
    pub covered: u32,
    pub total: u32,
}

impl Point {
    pub fn single(key: u64, covered: bool) -> Self {
        Self {
            key,
            covered: covered.into(),
            total: 1,
        }
    }
}

/// Something with a place in a file, of which a repeat keeps the larger count.
pub trait Mark: Copy {
    fn place(&self) -> u64;
    fn keep_larger(&mut self, other: &Self);
}

impl Mark for Line {
    fn place(&self) -> u64 {
        self.number.into()
    }

    fn keep_larger(&mut self, other: &Self) {
        self.hits = self.hits.max(other.hits);
    }
}

impl Mark for Point {
    fn place(&self) -> u64 {
        self.key
    }

    fn keep_larger(&mut self, other: &Self) {
        self.covered = self.covered.max(other.covered);
        self.total = self.total.max(other.total);
    }
}

/// Marks in order, each place once.
#[derive(Clone, Debug, PartialEq)]
pub struct Marks<M>(Vec<M>);

impl<M> Default for Marks<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M: Mark> Marks<M> {
    /// Empties `stated`, which keeps its allocation for the next file.
    pub fn take(stated: &mut Vec<M>) -> Self {
        settle(stated);
        let marks = Self(stated.to_vec());
        stated.clear();
        marks
    }

    fn merge(&mut self, other: Self) {
        if self.iter().map(M::place).eq(other.iter().map(M::place)) {
            // Shards of one build list the same places.
            self.0
                .iter_mut()
                .zip(&other.0)
                .for_each(|(mine, theirs)| mine.keep_larger(theirs));
        } else {
            self.0.extend(other.0);
            settle(&mut self.0);
        }
    }
}

impl<M> std::ops::Deref for Marks<M> {
    type Target = [M];

    fn deref(&self) -> &[M] {
        &self.0
    }
}

fn settle<M: Mark>(marks: &mut Vec<M>) {
    marks.sort_by_key(M::place);
    marks.dedup_by(|later, kept| {
        let same = later.place() == kept.place();
        if same {
            kept.keep_larger(later);
        }
        same
    });
}

/// How a format tells one point from another. Only points keyed alike can be matched up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keying {
    /// One point stands for the whole file.
    Total,
    Line,
    Format(&'static str),
}

/// A file's functions or branches, as each way of counting them has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally(Vec<(Keying, Marks<Point>)>);

impl Tally {
    pub fn take(keying: Keying, points: &mut Vec<Point>) -> Self {
        if points.is_empty() {
            Self::default()
        } else {
            Self(vec![(keying, Marks::take(points))])
        }
    }

    pub fn total(covered: u32, total: u32) -> Self {
        Self::take(
            Keying::Total,
            &mut vec![Point {
                key: 0,
                covered: covered.min(total),
                total,
            }],
        )
    }

    /// One run written in several formats must not add up, so the most detailed count stands.
    pub fn ratio(&self) -> Ratio {
        let sum = |points: &[Point]| points.iter().map(|p| Ratio::new(p.covered, p.total)).sum();
        let ratios = self.0.iter().map(|(_, points)| sum(points));
        ratios
            .max_by_key(|ratio: &Ratio| (ratio.total, ratio.covered))
            .unwrap_or_default()
    }

    fn merge(&mut self, other: Self) {
        for (keying, points) in other.0 {
            match self.0.iter_mut().find(|(mine, _)| *mine == keying) {
                Some((_, mine)) => mine.merge(points),
                None => self.0.push((keying, points)),
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileCoverage {
    pub path: String,
    /// The build module that the report puts the file in: a hint for finding it.
    pub module: Option<String>,
    pub lines: Marks<Line>,
    /// Counts only where no report lists the file's lines.
    pub line_totals: Tally,
    pub functions: Tally,
    pub branches: Tally,
}

impl FileCoverage {
    pub fn line_ratio(&self) -> Ratio {
        if self.lines.is_empty() {
            self.line_totals.ratio()
        } else {
            ratio_of(&self.lines)
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.lines.merge(other.lines);
        self.line_totals.merge(other.line_totals);
        self.functions.merge(other.functions);
        self.branches.merge(other.branches);
    }
}

pub fn ratio_of(lines: &[Line]) -> Ratio {
    Ratio::new(
        lines.iter().filter(|line| line.hits > 0).count() as u64,
        lines.len() as u64,
    )
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoverageReport {
    /// Folders that the paths may be relative to.
    pub sources: Vec<String>,
    pub files: Vec<FileCoverage>,
}
