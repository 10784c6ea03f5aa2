//! What is reported of one output.

use super::grades::OutputGrades;
use super::miss_pattern::MissPattern;
use super::status::Status;
use crate::columns::OutputReadings;
use crate::math::distinct;
use crate::readings::Randomness;
use engine::base::problem::Place;
use engine::odds::Verdict;
use engine::schema::{Cell, FieldKind};
use indexmap::IndexSet;
use project::check::ListedReading;

const FEWEST_READINGS: usize = 4;
/// To be confirmed, a formula must be exact on this many readings that the search did not see.
const FEWEST_TO_CONFIRM: usize = 3;
/// A prediction is far off if its error is more than this share of the value seen.
const FAR_OFF: f64 = 0.5;

/// Why no search was run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    TooFewReadings {
        needed: usize,
    },
    NeverVaries,
    NoInputs,
    /// The output is text, whose formula can be edited but not searched for.
    Text,
}

impl Obstacle {
    pub(crate) fn of(output: &OutputReadings) -> Option<Self> {
        let seen = &output.columns.samples.seen;
        if output.field().kind.is_text() {
            Some(Self::Text)
        } else if seen.len() < FEWEST_READINGS {
            Some(Self::TooFewReadings { needed: FEWEST_READINGS })
        } else if distinct(seen).len() == 1 {
            Some(Self::NeverVaries)
        } else if output.columns.headings.is_empty() {
            Some(Self::NoInputs)
        } else {
            None
        }
    }
}

/// Why an exact formula is not confirmed, although the readings that were kept back may agree with it.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// It is nearly as long as the readings that it explains.
    Long,
    /// Another formula fits as well, and often gives other values.
    Rival,
    /// It draws, but no repeated reading shows that the game does.
    UntestedDraw,
    DoubtfulOdds,
    /// An odd constant may be making up for a rounding.
    Fudge,
    OneInputAtATime,
    /// Its dice differ from case to case, and some case has few readings.
    RareCase,
    /// The constant for this name rests on one reading, which any constant could be made to fit.
    LoneName(String),
    /// Its table has no row for this many pairs of choices.
    MissingPairs(usize),
}

/// What the search for one output leaves for the report. It is all empty where no search was run.
#[derive(Default)]
pub struct SearchRecord {
    /// How many shapes were fitted.
    pub tried: u64,
    /// Whether the search's formula went into the draft. Only then is the rest filled in.
    pub was_adopted: bool,
    pub held_out_rows: Vec<usize>,
    pub doubt: Option<Doubt>,
    pub misses_at_an_edge: bool,
    /// The names whose constant the readings do not settle, each with its least and greatest value.
    pub open_constants: Vec<(String, [f64; 2])>,
    /// The near copies of the output, if no exact formula was found without them.
    pub near_copies_let_in: Vec<String>,
    /// The text of each rival.
    pub rivals: Vec<String>,
    pub telling_reading: Vec<(String, Cell)>,
}

/// The median miss.
#[derive(Clone, Copy)]
pub struct TypicalError {
    pub size: f64,
    /// The size as a share of the value seen. Where that was 0, it is a share of the last digit.
    pub share: f64,
    pub saw_0: bool,
}

pub struct Finding {
    pub output: String,
    pub status: Status,
    pub obstacle: Option<Obstacle>,
    /// Whether a search made or changed its formula.
    pub is_new: bool,
    /// How many readings the formula is graded on. Where there is no formula, how many could be searched.
    pub readings: usize,
    pub miss_count: usize,
    /// The first of the misses.
    pub misses: Vec<ListedReading>,
    /// The readings for which the formula has no answer.
    pub unanswered: Vec<Place>,
    /// The readings on which it is off by more than half of the value seen. A typical error would hide them.
    pub far_off: Vec<Place>,
    /// Whether the misses are few, but some are off by only one or two in the last place.
    pub has_near_misses: bool,
    /// Whether the readings are random, and the formula is not.
    pub lacks_a_roll: bool,
    /// Whether the misses are few, but one lies where a band or the table starts or ends.
    pub misses_at_an_edge: bool,
    pub doubt: Option<Doubt>,
    /// The names whose constant the readings do not settle, each with its least and greatest value.
    pub open_constants: Vec<(String, [f64; 2])>,
    /// The near copies of the output, if no exact formula was found without them.
    pub near_copies_let_in: Vec<String>,
    /// This is `Some` if the misses lie together. It then holds the input along which they do, if that is just one.
    pub together: Option<Option<String>>,
    /// How many readings the search did not see, and how many of those are exact.
    pub held_out: [usize; 2],
    pub typical_error: Option<TypicalError>,
    pub unused_inputs: Vec<String>,
    /// Other formulas that fit the readings as well.
    pub rivals: Vec<String>,
    /// Inputs for a reading that would tell the rivals from the formula.
    pub telling_reading: Vec<(String, Cell)>,
    /// How many formulas the search tried.
    pub tried: u64,
}

impl Finding {
    pub fn is_confirmed(&self) -> bool {
        let [_, exact_among_held_out] = self.held_out;
        self.status == Status::Exact && exact_among_held_out >= FEWEST_TO_CONFIRM && self.doubt.is_none()
    }

    /// For an output that has no formula.
    pub(crate) fn without_formula(output: &OutputReadings, search: &SearchRecord) -> Self {
        Self {
            output: output.name().to_owned(),
            status: Status::None,
            obstacle: Obstacle::of(output),
            is_new: search.was_adopted,
            readings: output.columns.readings.len(),
            miss_count: 0,
            misses: Vec::new(),
            unanswered: Vec::new(),
            far_off: Vec::new(),
            has_near_misses: false,
            lacks_a_roll: Randomness::of(&output.columns.samples) == Randomness::Shown && search.tried > 0,
            misses_at_an_edge: false,
            doubt: search.doubt.clone(),
            near_copies_let_in: search.near_copies_let_in.clone(),
            open_constants: search.open_constants.clone(),
            together: None,
            held_out: [0, 0],
            typical_error: None,
            unused_inputs: Vec::new(),
            rivals: Vec::new(),
            telling_reading: Vec::new(),
            tried: search.tried,
        }
    }

    /// For an output that the final formula has. That formula reads `used_inputs`.
    pub(crate) fn new(
        grades: OutputGrades,
        search: SearchRecord,
        used_inputs: &[usize],
        most_listed: usize,
    ) -> Self {
        let mut finding = Self::without_formula(grades.output, &search);
        match finding.obstacle {
            None => {}
            // Text has no errors to measure, so only its misses are counted.
            Some(Obstacle::Text) => {
                let is_exact = grades.has_few_misses() && grades.has_fitting_odds();
                finding.status = if is_exact { Status::Exact } else { Status::Approximate };
                finding.obstacle = None;
                finding.count_misses(grades, most_listed);
                return finding;
            }
            Some(_) => return finding,
        }

        finding.lacks_a_roll &= !grades.has_draws() && !grades.is_nearly_exact();
        if finding.doubt.is_none() && grades.has_verdict(Verdict::Doubtful) {
            finding.doubt = Some(Doubt::DoubtfulOdds);
        }
        let search_found_nothing = search.tried > 0 && !search.was_adopted;
        finding.misses_at_an_edge =
            (search.misses_at_an_edge || grades.misses_at_an_end()) && grades.is_nearly_exact();
        finding.status = if grades.is_exact() && !finding.misses_at_an_edge {
            Status::Exact
        } else if search_found_nothing && !grades.beats_a_constant() {
            return finding;
        } else {
            Status::Approximate
        };
        finding.count_misses(grades, most_listed);
        finding.describe_misses(grades);
        if finding.status == Status::Exact {
            finding.unused_inputs = unused_inputs(grades.output, used_inputs);
        }
        let exact_among_held_out =
            search.held_out_rows.iter().filter(|row| !grades.is_missed_row(**row)).count();
        finding.held_out = [search.held_out_rows.len(), exact_among_held_out];
        if finding.status == Status::Exact && !search.rivals.is_empty() {
            finding.rivals = search.rivals;
            finding.telling_reading = search.telling_reading;
        }
        finding
    }

    fn count_misses(&mut self, grades: OutputGrades, most_listed: usize) {
        let missed = grades.missed_readings();
        self.readings = grades.grades.graded_count(grades.output.index);
        self.miss_count = missed.len();
        let unanswered = missed.iter().filter(|reading| grades.has_no_answer(**reading));
        self.unanswered = unanswered.map(|reading| grades.output.study.place(*reading)).collect();
        self.misses = missed.into_iter().take(most_listed).map(|reading| grades.listed(reading)).collect();
    }

    fn describe_misses(&mut self, grades: OutputGrades) {
        let columns = &grades.output.columns;
        match grades.miss_pattern() {
            MissPattern::Near { .. } => self.has_near_misses = true,
            MissPattern::Together { column } => {
                self.together = Some(column.map(|column| columns.headings[column].text.clone()));
            }
            MissPattern::Scattered | MissPattern::TooMany => {}
        }
        // A wrong yes or no has no size.
        if grades.output.field().kind == FieldKind::Bool {
            return;
        }
        let mut errors = Vec::new();
        for (row, size) in grades.errors() {
            let reading = columns.readings[row];
            if grades.has_no_answer(reading) {
                continue;
            }
            let share = size / columns.samples.seen[row].abs().max(columns.samples.grid);
            if share > FAR_OFF {
                self.far_off.push(grades.output.study.place(reading));
            }
            errors.push(TypicalError { size, share, saw_0: columns.samples.seen[row] == 0.0 });
        }
        self.typical_error = TypicalError::median_of(errors);
    }
}

impl TypicalError {
    /// The miss of the median size may be on a very large or a very small value, so the share has a median of its own.
    fn median_of(mut errors: Vec<Self>) -> Option<Self> {
        errors.sort_by(|a, b| a.size.total_cmp(&b.size));
        let size = errors.get(errors.len() / 2)?.size;
        errors.sort_by(|a, b| a.share.total_cmp(&b.share));
        Some(Self { size, ..errors[errors.len() / 2] })
    }
}

/// The names of the inputs that the search could use, and that the formula does not read.
fn unused_inputs(output: &OutputReadings, used_inputs: &[usize]) -> Vec<String> {
    // A number that is also a choice has two columns.
    let mut names = IndexSet::new();
    for heading in &output.columns.headings {
        if heading.input().is_some_and(|input| !used_inputs.contains(&input)) {
            names.insert(heading.text.clone());
        }
    }
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::TypicalError;

    #[test]
    fn the_typical_share_is_not_that_of_the_largest_value() {
        let misses = [(100.0, 0.02), (100.0, 0.0006), (200.0, 0.005)];
        let errors = misses.map(|(size, share)| TypicalError { size, share, saw_0: false });
        let typical = TypicalError::median_of(errors.to_vec()).unwrap();
        assert_eq!((typical.size, typical.share), (100.0, 0.005));
    }
}
