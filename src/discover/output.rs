//! The search for one output, and what may be said of the result once the engine has graded its text.

use super::lifting::{Lifted, Lifter};
use super::sheet::Sheet;
use super::writing::{Glossary, Writer};
use crate::numeric::{
    self, Found, MOST_SLIPS, Misses, Printer, Settings, Status, Term, distinct, misses_among,
    with_whole_divisors,
};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::formula::Formula;
use engine::formula::syntax::{Body, Span};
use engine::odds::Verdict;
use engine::schema::Cell;
use project::check::Listed;
use project::plan::Subject;
use research::columns::{InputColumn, values_seen};
use research::draft::{Draft, Marks};
use research::edits::Edited;
use research::quantile;
use research::study::Study;

const FEWEST_READINGS: usize = 4;
/// A formula is confirmed by no fewer readings that the search did not see.
const FEWEST_TO_CONFIRM: usize = 3;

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

pub struct Finding {
    pub output: String,
    pub status: Status,
    pub obstacle: Option<Obstacle>,
    /// Whether a search made or changed its formula.
    pub is_new: bool,
    /// How many readings it is graded on, or with no formula could be searched; and how many it misses.
    pub readings: usize,
    pub miss_count: usize,
    pub misses: Vec<Listed>,
    /// Whether many of them are off by only one in the last place.
    pub has_near_misses: bool,
    /// Whether the misses lie together, and the input along which they do, if it is just one.
    pub together: Option<Option<String>>,
    /// How many readings the search did not see, and how many of those are exact.
    pub held_out: [usize; 2],
    /// Of the misses: the median size, and that as a share of the value seen.
    pub typical_error: Option<[f64; 2]>,
    pub unused_inputs: Vec<String>,
    pub rivals: Vec<String>,
    pub telling_reading: Vec<(String, Cell)>,
    pub tried: u64,
}

impl Finding {
    pub fn is_confirmed(&self) -> bool {
        self.status == Status::Exact && self.held_out[1] >= FEWEST_TO_CONFIRM
    }
}

pub(super) struct OutputSearch<'a> {
    subject: &'a Subject,
    study: &'a Study,
    output: usize,
    sheet: Sheet,
    /// What the search came to, if its formula was taken.
    found: Option<Found>,
    tried: u64,
}

impl<'a> OutputSearch<'a> {
    pub fn new(subject: &'a Subject, study: &'a Study, inputs: &[&InputColumn], output: usize) -> Self {
        let sheet = Sheet::new(subject.schema(), inputs, &values_seen(study, output));
        Self { subject, study, output, sheet, found: None, tried: 0 }
    }

    fn name(&self) -> &'a str {
        &self.subject.schema().outputs[self.output].field.name
    }

    fn obstacle(&self) -> Option<Obstacle> {
        match &self.sheet.samples.seen {
            _ if self.subject.schema().outputs[self.output].field.kind.is_text() => Some(Obstacle::Text),
            seen if seen.len() < FEWEST_READINGS => {
                Some(Obstacle::TooFewReadings { needed: FEWEST_READINGS })
            }
            seen if distinct(seen).len() == 1 => Some(Obstacle::NeverVaries),
            _ => self.sheet.headings.is_empty().then_some(Obstacle::NoInputs),
        }
    }

    fn missed_rows(&self, marks: &Marks) -> Vec<usize> {
        (0..self.sheet.readings.len())
            .filter(|row| marks.is_miss(self.study, self.output, self.sheet.readings[*row]))
            .collect()
    }

    /// Each missed row, with the size of its error.
    fn errors(&self, marks: &Marks) -> Vec<(usize, f64)> {
        let predicted = self.sheet.picked(&marks.predictions(self.study, self.output));
        self.missed_rows(marks)
            .into_iter()
            .map(|row| (row, (predicted[row] - self.sheet.samples.seen[row]).abs().min(f64::MAX)))
            .collect()
    }

    fn misses(&self, marks: &Marks) -> Misses {
        let samples = &self.sheet.samples;
        misses_among(
            &self.errors(marks).into_iter().map(|(row, size)| (row, size / samples.grid)).collect::<Vec<_>>(),
            samples,
        )
    }

    /// A draw is kept only if the values seen follow its odds.
    fn has_fitting_odds(&self, marks: &Marks) -> bool {
        let mut likelihood = engine::grade::Likelihood::default();
        marks.grades.iter().for_each(|graded| likelihood.add(&graded.likelihood, true));
        let odds = likelihood.odds(self.subject.schema());
        odds.iter().filter(|own| own.output == self.name()).all(|own| own.verdict != Verdict::Rejected)
    }

    fn is_exact(&self, marks: &Marks) -> bool {
        self.misses(marks).may_be_slips() && self.has_few_misses(marks) && self.has_fitting_odds(marks)
    }

    /// Of all the study's readings, those that the search could not use too.
    fn missed_readings(&self, marks: &Marks) -> Vec<usize> {
        (0..self.study.readings.len())
            .filter(|reading| marks.is_miss(self.study, self.output, *reading))
            .collect()
    }

    /// A row of a tally counts as often as it was seen.
    fn has_few_misses(&self, marks: &Marks) -> bool {
        let times = |reading: usize| self.study.times(reading) as f64;
        self.missed_readings(marks).into_iter().map(times).sum::<f64>()
            <= MOST_SLIPS * (0..self.study.readings.len()).map(times).sum::<f64>()
    }

    fn writer<'b>(&'b self, formula: &Formula, steps: &'b [String]) -> Writer<'b> {
        let fields = self.subject.schema().fields().map(|field| field.name.clone());
        let taken = fields.chain(formula.definitions.keys().cloned()).collect();
        Writer {
            glossary: Glossary { sheet: &self.sheet, known: Vec::new(), steps },
            taken,
            lines: String::new(),
        }
    }

    /// The draft with these edits, and new steps above the output's own and its comment.
    fn with_steps(
        &self,
        draft: &Draft,
        formula: &Formula,
        lines: String,
        mut edits: Vec<(Span, String)>,
    ) -> Draft {
        let start = formula.comment_above(&formula.definitions[self.name()]);
        edits.push((Span { end: start.start, ..start }, lines));
        draft.spliced(edits)
    }

    /// The search sees yes and no as 1 and 0.
    fn as_output(&self, text: String) -> String {
        if self.subject.schema().outputs[self.output].field.kind.is_numeric() {
            text
        } else {
            format!("({text}) == 1")
        }
    }

    fn rewritten(&self, draft: &Draft, formula: &Formula, term: &Term) -> Draft {
        let mut writer = self.writer(formula, &[]);
        let text = writer.text(&with_whole_divisors(term)).0;
        let text = self.as_output(text);
        match formula.definitions.get(self.name()).map(|own| (&own.body, own.span)) {
            Some((Body::Step(value), _)) => {
                self.with_steps(draft, formula, writer.lines, vec![(value.span, text)])
            }
            Some((_, span)) => self.with_steps(
                draft,
                formula,
                writer.lines,
                vec![(span, format!("{} = {text}", self.name()))],
            ),
            None => draft.with_text(format!("{}{}{} = {text}\n", draft.text, writer.lines, self.name())),
        }
    }

    fn mended(
        &self,
        draft: &Draft,
        formula: &Formula,
        (lifted, steps): &(Lifted, Vec<String>),
        term: &Term,
    ) -> Draft {
        let mut writer = self.writer(formula, steps);
        writer.glossary.known = lifted.texts(formula);
        let edits = lifted.edits(term, &mut writer);
        self.with_steps(draft, formula, writer.lines, edits)
    }

    /// The draft with a better formula for this output; none if there is no better one.
    pub fn run(
        &mut self,
        draft: &Draft,
        settings: Settings,
        progress: &Progress,
    ) -> Result<Option<Draft>, Problems> {
        let (formula, subject, study) = (draft.formula()?, self.subject, self.study);
        let before = formula.has_value(self.name()).then(|| draft.marks(subject, study)).transpose()?;
        if self.obstacle().is_some()
            || before
                .as_ref()
                .is_some_and(|marks| self.misses(marks) == Misses::Slips && self.is_exact(marks))
        {
            return Ok(None);
        }
        let name = self.name();
        let mut lifter = Lifter {
            formula: &formula,
            schema: subject.schema(),
            study,
            sheet: &mut self.sheet,
            steps: Vec::new(),
        };
        let lifted = lifter.output(name).map(|lifted| (lifted, lifter.steps));
        let rough = lifted.as_ref().map(|(lifted, _)| lifted.term());
        // A formula that is nearly right by lists or tables is beyond a search that sees neither.
        let is_near = |marks: &Marks| {
            marks.surprise.is_none() && 5 * self.missed_rows(marks).len() < self.sheet.readings.len()
        };
        let is_beyond = before.as_ref().is_some_and(is_near)
            && (!formula.tables.is_empty()
                || subject.schema().inputs.iter().any(|own| own.kind.name() == "list"));
        let settings = Settings { may_start_afresh: !is_beyond, ..settings };
        let Some(mut found) = numeric::discover(&self.sheet.samples, rough.as_ref(), &settings, progress)
        else {
            return Ok(None);
        };
        self.tried = found.spent.tried;
        let graded = |draft: Draft| Ok::<_, Problems>(Edited { marks: draft.marks(subject, study)?, draft });
        let mut after = match lifted.filter(|_| found.is_mended) {
            Some(lifted) => graded(self.mended(draft, &formula, &lifted, &found.term))?,
            None => graded(self.rewritten(draft, &formula, &found.term))?,
        };
        // A change that copies a step and alters the copy cannot be made in place.
        if found.is_mended && !self.is_exact(&after.marks) {
            after = graded(self.rewritten(draft, &formula, &found.term))?;
        }
        if let Some((term, status)) = found.without_draws.take().filter(|_| !self.is_exact(&after.marks)) {
            after = graded(self.rewritten(draft, &formula, &term))?;
            (found.term, found.status) = (term, status);
        }
        let is_better =
            found.status != Status::None && before.is_none_or(|before| self.is_better(&after.marks, &before));
        self.found = is_better.then_some(found);
        Ok(is_better.then_some(after.draft))
    }

    fn is_better(&self, after: &Marks, before: &Marks) -> bool {
        let size = |marks: &Marks| {
            self.errors(marks)
                .iter()
                .map(|(_, size)| libm::log2(2.0 + size.min(1e15) / self.sheet.samples.grid))
                .sum::<f64>()
        };
        match (self.is_exact(after), self.is_exact(before)) {
            (true, false) => true,
            (true, true) => self.missed_rows(after).len() < self.missed_rows(before).len(),
            (false, is_exact) => !is_exact && before.surprise.is_none() && size(after) < 0.8 * size(before),
        }
    }

    /// `graded` is the final formula's marks and the inputs that it uses, if it has this output. Lists at most `listed` misses.
    pub fn finding(&self, graded: Option<(&Marks, &[usize])>, listed: usize) -> Finding {
        let mut finding = Finding {
            output: self.name().to_owned(),
            status: Status::None,
            obstacle: self.obstacle(),
            is_new: self.found.is_some(),
            readings: self.sheet.readings.len(),
            miss_count: 0,
            misses: Vec::new(),
            has_near_misses: false,
            together: None,
            held_out: [0; 2],
            typical_error: None,
            unused_inputs: Vec::new(),
            rivals: Vec::new(),
            telling_reading: Vec::new(),
            tried: self.tried,
        };
        if let (Some((marks, _)), Some(Obstacle::Text)) = (graded, finding.obstacle) {
            let is_exact = self.has_few_misses(marks) && self.has_fitting_odds(marks);
            return Finding {
                status: if is_exact { Status::Exact } else { Status::Approximate },
                obstacle: None,
                ..self.with_misses(finding, marks, listed)
            };
        }
        let Some((marks, used_inputs)) = graded.filter(|_| finding.obstacle.is_none()) else {
            return finding;
        };
        let (errors, seen) = (self.errors(marks), &self.sheet.samples.seen);
        finding.status = match &self.found {
            _ if self.is_exact(marks) => Status::Exact,
            None if self.tried > 0 && !self.beats_a_constant(&errors) => return finding,
            _ => Status::Approximate,
        };
        finding = self.with_misses(finding, marks, listed);
        finding.has_near_misses = self.misses(marks) == Misses::NearSlips;

        if let Misses::Together(column) = self.misses(marks) {
            finding.together = Some(column.map(|column| self.sheet.headings[column].text.0.clone()));
        }
        let median =
            |size: &dyn Fn(&(usize, f64)) -> f64| quantile(&errors.iter().map(size).collect::<Vec<_>>(), 0.5);
        finding.typical_error = (!errors.is_empty()).then(|| {
            [
                median(&|own| own.1),
                median(&|(row, size)| size / seen[*row].abs().max(self.sheet.samples.grid)),
            ]
        });
        let unused = self
            .sheet
            .headings
            .iter()
            .filter(|own| own.input.is_some_and(|input| !used_inputs.contains(&input)));
        finding.unused_inputs =
            unused.map(|own| own.text.0.clone()).collect::<indexmap::IndexSet<_>>().into_iter().collect();
        if let Some(Found { held_out, rivals, .. }) = &self.found {
            let is_exact = |row: &&usize| !marks.is_miss(self.study, self.output, self.sheet.readings[**row]);
            finding.held_out = [held_out.len(), held_out.iter().filter(is_exact).count()];
            if finding.status == Status::Exact && !rivals.terms.is_empty() {
                finding.rivals = rivals
                    .terms
                    .iter()
                    .map(|term| self.as_output(Printer(&self.sheet).text(&with_whole_divisors(term)).0))
                    .collect();
                finding.telling_reading = self.sheet.reading(&rivals.reading);
            }
        }
        finding
    }

    fn with_misses(&self, finding: Finding, marks: &Marks, listed: usize) -> Finding {
        let missed = self.missed_readings(marks);
        Finding {
            miss_count: missed.len(),
            readings: marks.graded_count(self.output),
            misses: missed.iter().take(listed).map(|reading| self.listed(marks, *reading)).collect(),
            ..finding
        }
    }

    fn beats_a_constant(&self, errors: &[(usize, f64)]) -> bool {
        let seen = &self.sheet.samples.seen;
        let middle = quantile(seen, 0.5);
        errors.iter().map(|(_, size)| size).sum::<f64>()
            < 0.8 * seen.iter().map(|own| (own - middle).abs()).sum::<f64>()
    }

    fn listed(&self, marks: &Marks, reading: usize) -> Listed {
        let (set, batch, row) = self.study.batch(reading);
        let mut listed = Listed::without_hidden_values(
            self.subject.schema(),
            set,
            batch,
            &marks.grades[self.study.readings[reading].0],
            row,
        );
        listed.values.retain(|value| value.name == self.name());
        listed
    }
}
