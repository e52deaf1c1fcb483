//! Coverage of one file, in a form that merges the same in any order.

use super::Ratio;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u32,
    pub hits: u32,
}

/// Lines that ran together, from `start` to `end` and both included. No line has the number 0.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub start: u32,
    pub end: u32,
    pub hits: u32,
}

impl Block {
    /// How many lines some blocks mark, if they are in order of their starts.
    pub fn distinct_lines(blocks: &[Self]) -> usize {
        let mut distinct = 0;
        let mut marked_until = 0;
        for block in blocks {
            distinct += block.end.saturating_sub(marked_until.max(block.start - 1)) as usize;
            marked_until = marked_until.max(block.end);
        }
        distinct
    }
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

    /// For `Keying::OnLine`: `name` is a hash that tells the line's points apart.
    pub fn on_line(line: u32, name: u64, covered: bool) -> Self {
        Self::single(u64::from(line) << 32 | name >> 32, covered)
    }

    fn line(self) -> u32 {
        (self.key >> 32) as u32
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
            for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
                mine.keep_larger(theirs);
            }
        } else {
            self.0.extend(other.0);
            settle(&mut self.0);
        }
    }
}

impl Marks<Line> {
    /// For blocks in order of their starts.
    pub fn of_blocks(blocks: &[Block]) -> Self {
        let mut lines = Vec::<Line>::with_capacity(Block::distinct_lines(blocks));
        for &Block { start, end, hits } in blocks {
            // From `start` on, the lines so far have no gap: a block that began no later spans them.
            let marked_until = lines.last().map_or(0, |line| line.number);
            let first_shared = lines.len() - marked_until.saturating_sub(start - 1) as usize;
            for line in lines[first_shared..]
                .iter_mut()
                .take_while(|line| line.number <= end)
            {
                line.hits = line.hits.max(hits);
            }
            let new = marked_until.max(start - 1)..end;
            lines.extend(new.map(|before| Line {
                number: before + 1,
                hits,
            }));
        }
        Self(lines)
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
    /// One point for each line.
    Line,
    /// In the named format's own way.
    Format(&'static str),
    /// The same, with keys from [`Point::on_line`].
    OnLine(&'static str),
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

    /// How many points it holds in memory.
    pub fn size(&self) -> usize {
        self.0.iter().map(|(_, points)| points.len()).sum()
    }

    /// One run written in several formats must not add up, so the way that counts the most is taken.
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
    /// Lines that a report says are not to be counted, in order. They outweigh any other report's
    /// counts: SimpleCov honours `:nocov:` in one of its two files and not in the other.
    pub ignored: Vec<u32>,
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
        self.ignored.extend(other.ignored);
        if !self.ignored.is_empty() {
            self.drop_ignored();
        }
    }

    fn drop_ignored(&mut self) {
        self.ignored.sort();
        self.ignored.dedup();
        let counts = |line: u32| self.ignored.binary_search(&line).is_err();
        self.lines.0.retain(|line| counts(line.number));
        for (keying, points) in &mut self.branches.0 {
            if matches!(keying, Keying::OnLine(_)) {
                points.0.retain(|point| counts(point.line()));
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn file(hits: &[(u32, u32)]) -> FileCoverage {
        let lines = hits.iter().map(|&(number, hits)| Line { number, hits });
        FileCoverage {
            lines: Marks::take(&mut lines.collect()),
            ..FileCoverage::default()
        }
    }

    #[test]
    fn a_line_stated_twice_keeps_its_largest_count() {
        let mut merged = file(&[(2, 0), (1, 3), (2, 1)]);
        merged.merge(file(&[(1, 2), (5, 0)]));
        assert_eq!(merged, file(&[(1, 3), (2, 1), (5, 0)]));
    }

    #[test]
    fn blocks_mark_what_their_lines_would_one_by_one() {
        let blocks = [
            (1, 9, 1),
            (2, 3, 5),
            (3, 3, 0),
            (9, 10, 2),
            (14, 14, 0),
            (u32::MAX, u32::MAX, 1),
        ];
        let blocks = blocks.map(|(start, end, hits)| Block { start, end, hits });
        let lines = blocks
            .iter()
            .flat_map(|block| (block.start..=block.end).map(|number| (number, block.hits)));
        assert_eq!(
            Marks::of_blocks(&blocks),
            file(&lines.collect::<Vec<_>>()).lines
        );
    }

    #[test]
    fn an_ignored_line_and_its_branches_go_in_either_order() {
        let mut counting = file(&[(1, 1), (2, 0)]);
        let mut arms = vec![Point::on_line(1, 0, true), Point::on_line(2, 0, false)];
        counting.branches = Tally::take(Keying::OnLine("a"), &mut arms);
        let mut ignoring = file(&[(1, 1)]);
        ignoring.ignored = vec![2];
        for [mut first, second] in [[counting.clone(), ignoring.clone()], [ignoring, counting]] {
            first.merge(second);
            assert_eq!(first.line_ratio(), Ratio::new(1_u32, 1_u32));
            assert_eq!(first.branches.ratio(), Ratio::new(1_u32, 1_u32));
        }
    }
}
