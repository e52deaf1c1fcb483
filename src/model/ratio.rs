//! Exact fractions and percentages: no gate depends on floating point.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many of a number of things the tests reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ratio {
    pub covered: u64,
    pub total: u64,
}

impl Ratio {
    pub fn new(covered: impl Into<u64>, total: impl Into<u64>) -> Self {
        Self {
            covered: covered.into(),
            total: total.into(),
        }
    }

    pub fn measured(self) -> Option<Self> {
        (self.total > 0).then_some(self)
    }

    pub fn missed(self) -> u64 {
        self.total.saturating_sub(self.covered)
    }

    pub fn compare(self, other: Self) -> Ordering {
        let scaled = |a: Self, b: Self| u128::from(a.covered) * u128::from(b.total);
        scaled(self, other).cmp(&scaled(other, self))
    }

    /// Rounded down, so that 79.96% never reads as 80%.
    pub fn percent(self) -> String {
        let hundredths = u128::from(self.covered) * 10_000 / u128::from(self.total.max(1));
        format!("{}.{:02}%", hundredths / 100, hundredths % 100)
    }

    /// The change since `earlier`, in percentage points. For display only.
    pub fn points_since(self, earlier: Self) -> f64 {
        (self.fraction() - earlier.fraction()) * 100.0
    }

    pub fn fraction(self) -> f64 {
        self.covered as f64 / self.total.max(1) as f64
    }

    /// How many more must be covered to reach `threshold`.
    pub fn shortfall(self, threshold: Percent) -> u64 {
        self.shortfall_from(u128::from(threshold.0), Percent::WHOLE.into())
    }

    /// How many more must be covered to be at most `drop` points below `earlier`.
    pub fn shortfall_after_drop(self, earlier: Self, drop: Percent) -> u64 {
        let whole = u128::from(Percent::WHOLE);
        let total = u128::from(earlier.total.max(1));
        let floor =
            (u128::from(earlier.covered) * whole).saturating_sub(u128::from(drop.0) * total);
        self.shortfall_from(floor, total * whole)
    }

    fn shortfall_from(self, numerator: u128, denominator: u128) -> u64 {
        let needed = numerator
            .saturating_mul(self.total.into())
            .div_ceil(denominator);
        u64::try_from(needed)
            .unwrap_or(u64::MAX)
            .saturating_sub(self.covered)
    }
}

impl AddAssign for Ratio {
    fn add_assign(&mut self, other: Self) {
        self.covered = self.covered.saturating_add(other.covered);
        self.total = self.total.saturating_add(other.total);
    }
}

impl Sum for Ratio {
    fn sum<I: Iterator<Item = Self>>(ratios: I) -> Self {
        ratios.fold(Self::default(), |mut sum, ratio| {
            sum += ratio;
            sum
        })
    }
}

/// A threshold from 0 to 100, in millionths of a percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Percent(u32);

impl Percent {
    const ONE: u32 = 1_000_000;
    const WHOLE: u32 = 100 * Self::ONE;
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text
            .trim()
            .trim_end_matches('%')
            .trim_end()
            .parse::<f64>()
            .ok();
        number
            .filter(|number| (0.0..=100.0).contains(number))
            .map(|number| Self((number * f64::from(Self::ONE)).round() as u32))
            .ok_or("it takes a percentage from 0 to 100, such as 80 or 79.5")
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", f64::from(self.0) / f64::from(Self::ONE))
    }
}
