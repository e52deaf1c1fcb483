//! The gates on coverage. `scope` is a folder, or `None` for the whole repository.

use crate::model::{
    CoveredFile, Exemption, Input, Lack, Measure, Partial, Percent, Ratio, Reading,
};
use crate::paths;
use crate::verdict::facts::Facts;

pub fn total(
    facts: &Facts,
    scope: Option<&str>,
    of: Measure,
    minimum: Percent,
) -> Result<Reading, Lack> {
    let Figures { all, inside } = Figures::now(facts, scope, of)?;
    let reading = |now, is_inside_only| Reading::Coverage {
        of,
        now,
        minimum,
        is_inside_only,
    };
    Ok(stricter(
        reading(all, false),
        inside.map(|inside| reading(inside, true)),
    ))
}

pub fn drop(facts: &Facts, scope: Option<&str>, allowed: Percent) -> Result<Reading, Lack> {
    let Figures { all, inside } = Figures::now(facts, scope, Measure::Lines)?;
    let not_applied = Reading::NotApplied(Exemption::NoEarlierCoverage);
    let Some(changes) = facts.changes() else {
        return Ok(not_applied);
    };
    let files = changes
        .coverage
        .files_before
        .iter()
        .filter(|(path, _)| is_in(scope, path));
    let inside_before = files.map(|(_, lines)| *lines).sum::<Ratio>().measured();
    let reading = |before: Option<Ratio>, now: Option<Ratio>, is_inside_only| {
        Some(Reading::Drop {
            before: before?,
            now: now?,
            allowed,
            is_inside_only,
        })
    };
    // Files outside the repository are not carried forward, so a partial run has other ones.
    let readings = if scope.is_some() || !changes.components.not_run.is_empty() {
        reading(inside_before, inside, false)
    } else {
        let of_all = reading(changes.coverage.before, Some(all), false);
        of_all.map(|of_all| stricter(of_all, reading(inside_before, inside, true)))
    };
    Ok(readings.unwrap_or(not_applied))
}

pub fn patch(facts: &Facts, scope: Option<&str>, minimum: Percent) -> Result<Reading, Lack> {
    match &facts.comparison.edits {
        Input::NotWanted => return Ok(Reading::NotApplied(Exemption::NoChange)),
        Input::Missing(why) => return Err(Lack::Diff(why.clone())),
        Input::Found(_) => {}
    }
    Figures::now(facts, scope, Measure::Lines)?
        .inside
        .ok_or(Lack::MappedPaths)?;
    let patch = facts.comparison.patch.as_ref().ok_or(Lack::Lines)?;
    match &patch.partial {
        Some(Partial::Files(paths)) if !paths.iter().any(|path| is_in(scope, path)) => {}
        Some(partial) => return Err(Lack::WholeDiff(partial.clone())),
        None => {}
    }
    let files = patch.files.iter().filter(|file| is_in(scope, &file.path));
    Ok(Reading::Coverage {
        of: Measure::ChangedLines,
        now: files.map(|file| file.lines).sum(),
        minimum,
        is_inside_only: false,
    })
}

/// Files outside the repository cannot lift a gate: it must be met without them too.
fn stricter(of_all: Reading, of_inside: Option<Reading>) -> Reading {
    match of_inside {
        Some(of_inside) if of_all.passed() && !of_inside.passed() => of_inside,
        _ => of_all,
    }
}

struct Figures {
    all: Ratio,
    /// Of the files that the repository has, if any is measured.
    inside: Option<Ratio>,
}

impl Figures {
    fn now(facts: &Facts, scope: Option<&str>, measure: Measure) -> Result<Self, Lack> {
        let (figure, lack): (fn(&CoveredFile) -> Ratio, _) = match measure {
            Measure::Branches => (|file| file.totals.branches, Lack::Branches),
            Measure::Lines | Measure::ChangedLines => (|file| file.totals.lines, Lack::Lines),
        };
        let files = facts
            .evidence
            .coverage
            .iter()
            .flat_map(|coverage| &coverage.files);
        let inside = files
            .clone()
            .filter(|file| file.in_repository && is_in(scope, &file.detail.path));
        let inside = inside.map(figure).sum::<Ratio>().measured();
        let all = match scope {
            Some(_) => inside,
            None => files.map(figure).sum::<Ratio>().measured(),
        };
        let all = all.ok_or(lack)?;
        // Without its poorly covered package, a total would rise.
        let components = facts
            .changes()
            .into_iter()
            .flat_map(|changes| &changes.components.unmeasured);
        let overlaps = |component: &&String| {
            is_in(scope, component)
                || scope
                    .is_some_and(|folder| !component.is_empty() && is_in(Some(component), folder))
        };
        let unmeasured: Vec<_> = components.filter(overlaps).cloned().collect();
        if unmeasured.is_empty() {
            Ok(Self { all, inside })
        } else {
            Err(Lack::Components(unmeasured))
        }
    }
}

fn is_in(scope: Option<&str>, path: &str) -> bool {
    scope.is_none_or(|folder| paths::below(folder, path).is_some())
}
