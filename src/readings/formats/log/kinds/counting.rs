//! Learning templates from a sample of a log's lines, and counting the lines that each matches in the whole log.

use super::shapes::{Shape, shapes_of};
use super::writing::write_template;
use crate::formats::log::Pattern;
use crate::formats::log::preview::add_matches;
use crate::formats::shared::{Chunk, Chunks};
use crate::preview::Preview;
use crate::sets::{CHUNK_BYTES, Set};
use crate::templates::{Holds, Template};
use engine::base::advice::IS_WORKBENCH;
use engine::base::names::tidy;
use engine::base::problem::Problem;
use engine::base::wording::shell_word;
use engine::schema::DecimalMark;
use engine::tables::lines;
use rayon::prelude::*;
use regex::{Regex, RegexSet};
use std::cmp::Reverse;

const LINES_IN_SAMPLE: usize = 6000;
const LONGEST_LINE_IN_SAMPLE: usize = 1000;
const MOST_KINDS: usize = 12;
const KINDS_IN_MESSAGE: usize = 3;

pub struct LineKind {
    pub template: Template,
    /// How many lines of the log the template matches.
    pub count: u64,
    pub example: String,
    pub likeliest_output: String,
    /// The decimal mark to suggest, if its numbers cannot be read without one.
    pub decimal: Option<DecimalMark>,
    regex: Regex,
}

/// The commonest kinds of line that hold numbers, from the commonest.
pub(crate) fn kinds_of_line(set: &Set) -> Result<Vec<LineKind>, Problem> {
    let mut kinds = kinds_in_sample(set)?;
    let Ok(templates) = RegexSet::new(kinds.iter().map(|kind| kind.regex.as_str())) else { return Ok(kinds) };
    let count_in = |chunk: Chunk| {
        let mut counts = [0; MOST_KINDS];
        for (_, line) in lines(&chunk.text(), 1) {
            for index in templates.matches(&tidy(line)) {
                counts[index] += 1;
            }
        }
        counts
    };
    let counts: Vec<[u64; MOST_KINDS]> = Chunks::open(set)?.flatten().par_bridge().map(count_in).collect();
    for (index, kind) in kinds.iter_mut().enumerate() {
        kind.count = counts.iter().map(|counts| counts[index]).sum();
    }
    kinds.sort_by_key(|kind| Reverse(kind.count));
    Ok(kinds)
}

/// Adds to a problem the templates that would match this log.
pub(crate) fn no_match(set: &Set, problem: Problem) -> Problem {
    // The workbench lists the kinds of line by itself.
    if IS_WORKBENCH {
        return problem.in_file(&set.name);
    }
    let kinds = kinds_in_sample(set).unwrap_or_default();
    let mut help = String::from(if kinds.is_empty() {
        "none of its lines holds a number"
    } else {
        "its commonest lines are matched by:"
    });
    for kind in kinds.iter().take(KINDS_IN_MESSAGE) {
        help += &format!("\n--line {}", shell_word(kind.template.text()));
    }
    set.pointing_to_inspect(problem.in_file(&set.name).help(help))
}

fn kinds_in_sample(set: &Set) -> Result<Vec<LineKind>, Problem> {
    let mut kinds: Vec<LineKind> = Vec::new();
    let sample = sample(set)?;
    let shapes = shapes_of(&sample);
    // A line that occurs once is most likely chat, unless the log has no others.
    let fewest_lines = shapes.first().map_or(0, |commonest| commonest.count.min(2));
    for shape in shapes.iter().filter(|shape| shape.count >= fewest_lines) {
        let covers = |kind: &LineKind| {
            kind.regex.find(&shape.example).is_some_and(|found| found.len() == shape.example.len())
        };
        if kinds.len() < MOST_KINDS && !kinds.iter().any(covers) {
            kinds.extend(kind_of(shape, &sample));
        }
    }
    Ok(kinds)
}

/// Returns `None` if no template can be written for the shape.
fn kind_of(shape: &Shape, sample: &[String]) -> Option<LineKind> {
    let written = write_template(shape);
    let template: Template = written.text.parse().ok()?;
    let holds = |name: &str| {
        if written.numbers.iter().any(|number| number == name) {
            Holds::Number { unit: None }
        } else {
            Holds::Text
        }
    };
    let pattern = Pattern::of_template(&template, &holds).ok()?;
    let mut preview = Preview { is_log: true, ..Preview::default() };
    add_matches(&mut preview, &pattern, &template, sample);
    let regex = pattern.regex;
    let likeliest_output = written.likeliest_output.or(written.numbers.first().cloned())?;
    regex.is_match(&shape.example).then(|| LineKind {
        template,
        count: 0,
        example: shape.example.clone(),
        likeliest_output,
        decimal: preview.suggested_decimal(),
        regex,
    })
}

/// Lines with digits from all over the log, so that a kind which starts late is not missed.
fn sample(set: &Set) -> Result<Vec<String>, Problem> {
    let lines_from_chunk = LINES_IN_SAMPLE.div_ceil(set.bytes as usize / CHUNK_BYTES + 1);
    let is_worth_sampling =
        |line: &&str| line.len() <= LONGEST_LINE_IN_SAMPLE && line.contains(|c: char| c.is_ascii_digit());
    let mut random = fastrand::Rng::with_seed(0);
    let mut sample = Vec::new();
    for chunk in Chunks::open(set)?.flatten() {
        let text = chunk.text();
        let candidates = lines(&text, 1).map(|(_, line)| line).filter(is_worth_sampling);
        sample.extend(random.choose_multiple(candidates, lines_from_chunk).into_iter().map(tidy));
    }
    Ok(sample)
}
