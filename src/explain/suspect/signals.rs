//! What ties each line of the product to the run's failures, one kind of tie at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Calls;
use super::program::{LineId, Program, WordId};
use super::spectrum::{Passing, Titles};
use super::symptoms::Symptoms;
use super::ties::{self, Kind, Tie, strongest};

/// A word counts for the lines so near to it, and for the first few in the block that it opens.
const NEAR_LINES: usize = 2;
const FIRST_LINES_OF_BLOCK: usize = 5;
/// Shorter words occur by chance.
const MIN_WORD_BYTES: usize = 2;

/// What the run says of the program.
pub struct Signals<'a> {
    pub program: &'a Program<'a>,
    pub failures: &'a [Symptoms<'a>],
    pub passing: &'a Passing,
    pub titles: &'a Titles<'a>,
    pub calls: &'a Calls,
    /// For each word, how well its use tells the failing tests.
    pub test_scores: &'a [f32],
}

/// For each line, its strongest tie of one kind. Until they are weighed, points run from 0 to 1.
pub type ByLine<'a> = Vec<Option<Tie<'a>>>;

pub type Shares = FxHashMap<WordId, f32>;

impl<'a> Signals<'a> {
    /// A line of brackets alone is not.
    pub fn is_ranked(&self, line: LineId) -> bool {
        !self.program.lines[line].is_test && !self.program.words_of(line).is_empty()
    }

    pub fn product_lines(&self) -> impl Iterator<Item = LineId> {
        (0..self.program.lines.len()).filter(|line| self.is_ranked(*line))
    }

    fn by_line(&self, tie: impl Fn(LineId) -> Option<Tie<'a>>) -> ByLine<'a> {
        let mut ties = vec![None; self.program.lines.len()];
        for line in self.product_lines() {
            ties[line] = tie(line);
        }
        ties
    }

    /// Each line gets the strongest tie of its words, among which the rare ones count most.
    fn by_words(&self, tie: impl Fn(WordId) -> Option<Tie<'a>>) -> ByLine<'a> {
        let words = self.program.words.iter().enumerate();
        let ties: Vec<_> = words
            .map(|(id, word)| {
                if word.product_lines == 0 || word.text.len() < MIN_WORD_BYTES {
                    return None;
                }
                Some(tie(id)?.times(word.rarity()))
            })
            .collect();
        self.by_line(|line| {
            strongest(
                self.program
                    .words_of(line)
                    .iter()
                    .filter_map(|word| ties[*word]),
            )
        })
    }

    /// By its words, each with the share of the failures that have it.
    fn by_shares(&self, shares: &Shares, kind: fn(WordId) -> Kind<'a>) -> ByLine<'a> {
        self.by_words(|word| {
            Some(Tie {
                points: *shares.get(&word)?,
                kind: kind(word),
            })
        })
    }

    /// A line, and the conditions, loops and keys that it stands under.
    fn with_guards(&self, line: LineId) -> impl Iterator<Item = LineId> {
        let guards = self.program.enclosing(line);
        let guards = guards.filter(|guard| self.program.defined_at(*guard).is_none());
        std::iter::once(line).chain(guards)
    }

    fn neighbours(&self, line: LineId) -> impl Iterator<Item = LineId> {
        let lines = &self.program.lines;
        let around = line.saturating_sub(NEAR_LINES)..lines.len().min(line + NEAR_LINES + 1);
        let inside = self.program.block(line).skip(1).take(FIRST_LINES_OF_BLOCK);
        let is_alongside = move |other: &LineId| {
            lines[*other].definition == lines[line].definition && lines[line].definition.is_some()
        };
        around.chain(inside).filter(is_alongside)
    }

    /// The share of the failures' weight that each has.
    pub fn shares(&self) -> impl Iterator<Item = (&'a Symptoms<'a>, f32)> {
        let total: f32 = self.failures.iter().map(|failure| failure.weight).sum();
        self.failures
            .iter()
            .map(move |failure| (failure, failure.weight / total))
    }

    /// The share of the failures' weight that has each word.
    pub fn shares_of_words(
        &self,
        words: impl Fn(&'a Symptoms<'a>) -> &'a FxHashSet<WordId>,
    ) -> Shares {
        let mut shares = Shares::default();
        for (failure, share) in self.shares() {
            for word in words(failure) {
                *shares.entry(*word).or_default() += share;
            }
        }
        shares
    }

    /// A line in a quarter of the stacks gets half of the points: most failures of a bug have no stack through it.
    pub fn by_stack(&self) -> ByLine<'a> {
        let mut ties: ByLine = vec![None; self.program.lines.len()];
        for (failure, share) in self.shares() {
            for (line, role) in &failure.stack {
                let tie = ties[*line].get_or_insert(Tie {
                    points: 0.0,
                    kind: Kind::Stack(*line),
                });
                tie.points += share * ties::of_stack(*role).powi(2);
            }
        }
        for tie in ties.iter_mut().flatten() {
            tie.points = tie.points.sqrt();
        }
        ties
    }

    /// What the failing code reads was often written elsewhere, under the same name.
    pub fn by_failing_word(&self, shares: &Shares) -> ByLine<'a> {
        self.by_shares(shares, Kind::FailingCode)
    }

    /// A function that the failing code called has returned, and so is in no stack.
    pub fn by_failing_name(&self, shares: &Shares) -> ByLine<'a> {
        let program = self.program;
        self.by_line(|line| {
            let name = program.definitions[program.lines[line].definition?].name;
            Some(Tie {
                points: shares.get(&name)? / (program.words[name].definitions as f32).sqrt(),
                kind: Kind::FailingCode(name),
            })
        })
    }

    pub fn by_reach(&self) -> ByLine<'a> {
        let definitions = 0..self.program.definitions.len();
        let scores: Vec<_> = definitions
            .map(|definition| self.calls.score(definition, self.failures, self.passing))
            .collect();
        self.by_line(|line| {
            let definition = self.program.lines[line].definition?;
            strongest([Tie {
                // To be reached at all says much, so low scores are raised.
                points: ties::REACHED * scores[definition].sqrt(),
                kind: Kind::Reached(definition),
            }])
        })
    }

    /// By the name of a line's function or type, or by a word of its own or of its guards.
    pub fn by_title(&self) -> ByLine<'a> {
        let program = self.program;
        let of_word = |word: WordId| {
            let (part, points) = self.titles.best_part(program.words[word].text)?;
            Some(Tie {
                points,
                kind: Kind::Title(word, part),
            })
        };
        let of_definitions: Vec<_> = program
            .definitions
            .iter()
            .map(|definition| {
                let host = definition.host.map(|host| program.definitions[host].name);
                let names = [Some(definition.name), host, definition.owner];
                strongest(names.into_iter().flatten().filter_map(of_word))
            })
            .collect();
        let of_lines = self.by_words(of_word);
        self.by_line(|line| {
            let definition = program.lines[line].definition;
            let by_name = definition.and_then(|definition| of_definitions[definition]);
            let by_words = self.with_guards(line).filter_map(|line| of_lines[line]);
            strongest(by_name.into_iter().chain(by_words))
        })
    }

    /// Defined names are left to the calls.
    pub fn by_test(&self) -> ByLine<'a> {
        let of_lines = self.by_words(|word| {
            (self.program.words[word].definitions == 0).then(|| Tie {
                points: self.test_scores[word],
                kind: Kind::Test(word),
            })
        });
        self.by_line(|line| {
            let around = self.with_guards(line).chain(self.neighbours(line));
            strongest(around.filter_map(|line| of_lines[line]))
        })
    }

    pub fn by_message(&self) -> ByLine<'a> {
        let shares = self.shares_of_words(|failure| &failure.message);
        self.by_shares(&shares, Kind::Message)
    }

    /// A function that few lines call has a share in the words of those lines.
    pub fn by_caller(&self, by_title: &ByLine, by_test: &ByLine) -> ByLine<'a> {
        #[derive(Clone, Copy, Default)]
        struct Callers {
            count: f32,
            best: f32,
        }
        let program = self.program;
        let mut callers = vec![Callers::default(); program.words.len()];
        for line in self
            .product_lines()
            .filter(|line| program.lines[*line].definition.is_some())
        {
            let ties = [by_title[line], by_test[line]].into_iter().flatten();
            let score = strongest(ties).map_or(0.0, |tie| tie.points);
            let defined = program.defined_at(line).map(|definition| definition.name);
            for word in program
                .words_of(line)
                .iter()
                .filter(|word| Some(**word) != defined)
            {
                callers[*word].count += 1.0;
                callers[*word].best = callers[*word].best.max(score);
            }
        }
        self.by_line(|line| {
            let definition = program.lines[line].definition?;
            let Callers { count, best } = callers[program.definitions[definition].name];
            strongest([Tie {
                points: best / count.max(1.0).sqrt(),
                kind: Kind::Reached(definition),
            }])
        })
    }
}
