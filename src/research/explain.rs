//! Every step of one reading, and where two versions part.

use crate::base::files::real_path;
use crate::base::problem::{Problem, Problems};
use crate::base::progress::Progress;
use crate::base::wording::{joined, quoted};
use crate::check::{Listed, Subject};
use crate::formula::{Event, EventKind, Loaded, Options};
use crate::grade::{Selection, grade};
use crate::readings::{Batch, Column, Format, Set};
use crate::schema::Cell;
use crate::versions::{Contender, Engine, Replay};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) enum Sought {
    Place { file: PathBuf, sheet: Option<String>, line: u64 },
    Id(String),
}

impl Sought {
    /// `FILE:LINE` or `FILE:Sheet!C7`, where there is such a file here or in the project; or else an id.
    pub fn parse(word: &str, root: Option<&Path>) -> Self {
        let place = |(at, _): (usize, &str)| {
            let (file, rest) = (Path::new(&word[..at]), &word[at + 1..]);
            let (sheet, cell) = rest.rsplit_once('!').map_or((None, rest), |(sheet, cell)| {
                (Some(sheet.to_owned()), cell.trim_start_matches(char::is_alphabetic))
            });
            // A compiler's `file:line:column` is welcome too.
            let line = cell.split(':').next()?.parse().ok()?;
            let file = [Some(file.to_owned()), root.map(|root| root.join(file))]
                .into_iter()
                .flatten()
                .find(|file| file.is_file())?;
            Some(Self::Place { file, sheet, line })
        };
        word.match_indices(':').find_map(place).unwrap_or_else(|| Self::Id(word.to_owned()))
    }
}

/// A reading, alone in a batch.
pub(crate) struct Found<'a> {
    pub subject: &'a Subject,
    pub set: Arc<Set>,
    pub batch: Batch,
}

pub(crate) fn find<'a>(subjects: &'a [Subject], sought: &Sought) -> Result<Vec<Found<'a>>, Problems> {
    let (mut found, mut problems, mut ids) = (Vec::new(), Problems::default(), Vec::new());
    for subject in subjects {
        let is_in = |set: &&Arc<Set>| !matches!(sought, Sought::Place { file, .. } if real_path(file) != real_path(&set.path));
        let pick = |set: &Arc<Set>, _, batch: Batch| {
            let rows: Vec<usize> = match sought {
                Sought::Id(id) => batch
                    .remarked()
                    .filter(|(_, remarks)| remarks.id.as_ref() == Some(&crate::base::names::tidy(id)))
                    .map(|(row, _)| row)
                    .collect(),
                Sought::Place { sheet: Some(sheet), .. } if set.sheet.as_ref() != Some(sheet) => Vec::new(),
                Sought::Place { line, .. } => {
                    // An object in a JSON array goes on for many lines.
                    let start = batch
                        .lines
                        .iter()
                        .rfind(|start| *start == line || (*start < line && set.format == Format::Json));
                    (0..batch.len()).filter(|row| Some(&batch.lines[*row]) == start).collect()
                }
            };
            let ids: Vec<String> = batch.remarked().filter_map(|(_, remarks)| remarks.id.clone()).collect();
            (
                rows.iter()
                    .map(|row| Found { subject, set: set.clone(), batch: batch.select(&[*row]) })
                    .collect::<Vec<_>>(),
                ids,
            )
        };
        subject.reader.scan(
            &subject.sets.iter().filter(is_in).cloned().collect::<Vec<_>>(),
            &Progress::default(),
            pick,
            |piece| {
                for (own, own_ids) in piece.batches {
                    found.extend(own);
                    ids.extend(own_ids.into_iter().take(5000_usize.saturating_sub(ids.len())));
                }
                problems.absorb(piece.problems);
            },
        );
    }
    let missing = match sought {
        Sought::Place { line, .. } => {
            let start = found.iter().map(|found| found.batch.lines[0]).max();
            let spoilt = problems
                .iter()
                .any(|problem| problem.line().is_some_and(|own| own <= *line && Some(own) > start));
            found.retain(|found| Some(found.batch.lines[0]) == start && !spoilt);
            if problems.iter().any(|problem| problem.line() == Some(*line)) {
                problems.errors.listed.retain(|problem| problem.line() == Some(*line));
            }
            Problem::new(format!("there is no reading on line {line}"))
                .help("lines count from 1, the header included")
        }
        Sought::Id(id) => {
            let near = crate::base::names::closest(id, ids.iter().map(String::as_str))
                .map(|near| format!("did you mean `{near}`?"));
            Problem::new(format!("no reading has the id {}", quoted(id)))
                .help(near.unwrap_or("name one by its id, or as FILE:LINE with a file that exists".into()))
        }
    };
    if found.is_empty() {
        problems.push(missing);
        return Err(problems);
    }
    Ok(found)
}

/// A version compiled for tracing; none for one that is no formula.
pub(crate) fn traced(version: &Contender) -> Result<Option<Contender>, Problems> {
    let traced = version
        .compiled()
        .map(|compiled| compiled.again(Options { traced: true, ..Options::default() }))
        .transpose()?;
    Ok(traced.map(|(compiled, _)| Contender::guest(version.name.clone(), Engine::Formula(compiled))))
}

/// The events behind those outputs that are `wanted`, for one draw.
pub(crate) fn events(
    traced: &Contender,
    inputs: &[Cell],
    tape: &[u32],
    wanted: impl Fn(usize) -> bool,
) -> Vec<Event> {
    let Some(compiled) = traced.compiled() else { return Vec::new() };
    let results: Vec<usize> = compiled
        .results
        .iter()
        .enumerate()
        .filter(|(output, _)| wanted(*output))
        .filter_map(|(_, result)| *result)
        .collect();
    Loaded::new(&compiled.program, &Column::of_reading(inputs), 1).trace(0, tape, &results)
}

pub(crate) struct Explanation {
    pub version: String,
    /// Holds the tables and the text that the events point into.
    pub traced: Option<Contender>,
    pub events: Vec<Event>,
    /// None in the calculator.
    pub listed: Option<Listed>,
    /// The first event at which this version parts from another.
    pub parts_at: Option<usize>,
}

pub(crate) fn explain(found: &Found) -> Result<Vec<Explanation>, Problems> {
    let (subject, batch) = (found.subject, &found.batch);
    let listed = subject.judge_alone(&found.set, batch, |judged| -> Vec<Option<Listed>> {
        judged
            .graded
            .iter()
            .enumerate()
            .map(|(version, graded)| Some(Listed::new(judged, version, graded.as_ref()?, 0)))
            .collect()
    })?;
    let mut explanations = Vec::new();
    for (version, mut listed) in subject.versions.iter().zip(listed) {
        let traced = traced(version)?;
        let events = traced.as_ref().map(|traced| {
            // Its draws may come in another order than the graded program's, so it finds its own.
            let graded =
                grade(traced, &mut Replay::default(), subject.schema(), batch, &Selection::default());
            listed
                .iter_mut()
                .for_each(|listed| listed.hidden = graded.hidden_values(traced, subject.schema(), batch, 0));
            let tape = graded.hidden.get(&0).map_or(&[][..], |hidden| &hidden.tape);
            events(traced, &graded.settled_inputs(subject.schema(), batch, 0), tape, |output| {
                !batch.observed()[output].is_blank(0)
            })
        });
        explanations.push(Explanation {
            version: version.name.clone(),
            traced,
            events: events.unwrap_or_default(),
            listed,
            parts_at: None,
        });
    }
    mark_partings(&mut explanations);
    Ok(explanations)
}

/// Steps and calls in the order in which their values were finished, each with a key that the same
/// one has under another version.
fn finished(events: &[Event]) -> Vec<(usize, String, Option<&Cell>)> {
    let (mut open, mut done): (Vec<(usize, String, Option<&Cell>)>, _) = (Vec::new(), Vec::new());
    for (index, event) in events.iter().enumerate() {
        while let Some(closed) = open.pop_if(|(own, ..)| events[*own].depth >= event.depth) {
            done.push(closed);
        }
        match &event.kind {
            EventKind::Step { name, value } => open.push((
                index,
                format!("{} {name}", open.last().map_or("", |(_, key, _)| key)),
                value.as_ref().ok(),
            )),
            EventKind::Call { name, arguments, value, .. } => {
                let arguments = joined(
                    arguments
                        .iter()
                        .map(|(_, value)| value.as_ref().map(Cell::to_string).unwrap_or_default()),
                    ", ",
                );
                open.push((index, format!("{name}({arguments})"), value.as_ref().ok()));
            }
            _ => {}
        }
    }
    done.into_iter().chain(open.into_iter().rev()).collect()
}

/// Marks where each version first parts from the first one, and on the first, where the second does.
pub(crate) fn mark_partings(explanations: &mut [Explanation]) {
    let Some((first, others)) = explanations.split_first_mut() else { return };
    let own: std::collections::HashMap<String, (usize, Option<&Cell>)> =
        finished(&first.events).into_iter().rev().map(|(index, key, value)| (key, (index, value))).collect();
    for other in others {
        let mut seen = std::collections::HashSet::new();
        let events = finished(&other.events).into_iter().filter(|(_, key, _)| seen.insert(key.clone()));
        let parting = events.into_iter().find_map(|(index, key, value)| {
            own.get(&key).filter(|(_, own)| *own != value).map(|(own, _)| (*own, index))
        });
        first.parts_at = first.parts_at.or(parting.map(|(own, _)| own));
        other.parts_at = parting.map(|(_, index)| index);
    }
}
