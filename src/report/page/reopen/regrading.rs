//! Grades the new project, and compares the result with the page, so that no grade changes in silence.

use super::data::{Mark, Output, Reading, Suite, Version};
use super::sets::SetFiles;
use super::{plan_of, project_files};
use crate::page::readings::{grade_name, typed_input};
use crate::phrases::readings::predicted;
use engine::base::problem::{Place, Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{counted, quoted};
use project::check::{CheckSettings, ListedReading, check};
use std::collections::HashMap;

pub struct Regraded {
    pub files: Vec<(String, String)>,
    /// Where each of the suite's readings is in those files.
    places: Vec<Place>,
    /// The graded readings, by the name of the version and then by place.
    by_version: HashMap<String, HashMap<Place, ListedReading>>,
    /// The names of the inputs that the project has, with those of `previous` and `since`.
    input_names: Vec<String>,
    problems: Problems,
}

impl Regraded {
    pub fn of(suite: &Suite) -> Result<Self, Problems> {
        let sets = SetFiles::of(suite);
        let files = project_files(suite, &sets);
        let plan = plan_of(&files);
        let loaded = plan.single_suite().map_err(with_introduction)?;
        let report = check(
            &plan,
            &CheckSettings { lists_all: true, ..CheckSettings::default() },
            &Progress::default(),
        );

        let mut by_version = HashMap::new();
        for result in &report.results {
            let mut by_place = HashMap::new();
            let listing = result.listing.for_each(None, |listed| {
                by_place.insert(listed.place.clone(), listed);
                Ok(())
            });
            listing
                .map_err(|error| Problem::new(format!("the page's readings cannot be graded: {error}")))?;
            by_version.insert(result.version.clone(), by_place);
        }
        let places = sets
            .files
            .iter()
            .flat_map(|file| file.lines.iter().map(|line| Place::file(&file.path).at(*line)));
        let input_names = loaded.schema().input_names().map(String::from).collect();
        Ok(Self { files, places: places.collect(), by_version, input_names, problems: report.problems })
    }

    /// Leaves out the readings that could not be read, and disputes those whose earlier rows are missing. Returns whether
    /// there were any, in which case the suite must be graded again.
    pub fn set_aside_damaged_readings(&self, suite: &mut Suite, notes: &mut Vec<String>) -> bool {
        let Suite { inputs, sets, .. } = suite;
        let look_backs = inputs.iter().enumerate();
        let look_backs: Vec<_> = look_backs
            .filter(|(_, input)| input.looks_back() && self.input_names.contains(&input.name))
            .collect();
        let mut graded =
            self.places.iter().map(|place| self.by_version.values().find_map(|by_place| by_place.get(place)));
        let mut unreadable = 0;
        let mut out_of_sequence = 0;
        for set in sets {
            set.readings.retain_mut(|reading| {
                let Some(listed) = graded.next().flatten() else {
                    unreadable += 1;
                    return false;
                };
                let has_other_history = look_backs
                    .iter()
                    .any(|(index, input)| typed_input(listed, &input.name) != reading.inputs[*index]);
                if has_other_history && !reading.is_set_aside() {
                    reading.new_dispute = Some("it depends on an earlier row that is not on the page");
                    out_of_sequence += 1;
                }
                true
            });
        }
        if unreadable > 0 {
            let readings = counted(unreadable, "reading");
            notes.push(format!("This project lacks {readings} that could not be read back from the page."));
        }
        if out_of_sequence > 0 {
            notes.push(format!(
                "This project marks {} as disputed, because `previous` or `since` needs earlier rows that are not on the page.",
                counted(out_of_sequence, "reading")
            ));
        }
        unreadable + out_of_sequence > 0
    }

    /// A note for each version that grades some reading in another way than the page does, and one for any problem.
    pub fn differences(&self, suite: &Suite) -> Vec<String> {
        let mut notes = Vec::new();
        for version in &suite.versions {
            let readings = suite.readings().zip(&self.places);
            let mut differing =
                readings.filter(|(reading, place)| self.differs(suite, version, reading, place));
            if let Some((first, _)) = differing.next() {
                notes.push(format!(
                    "Under the version {}, the grade or the prediction differs from the page's for {}. On the page, the first is at {}.",
                    quoted(&version.name),
                    counted(1 + differing.count(), "reading"),
                    first.place
                ));
            }
        }
        let problem = self.problems.iter().next();
        notes.extend(
            problem.map(|problem| format!("Checking this project gives a problem: {}.", problem.message())),
        );
        notes
    }

    fn differs(&self, suite: &Suite, version: &Version, reading: &Reading, place: &Place) -> bool {
        // A new dispute has a note of its own.
        let (Some(marks), None) = (reading.marks(version), reading.new_dispute) else { return false };
        let listed = self.by_version.get(&version.name).and_then(|by_place| by_place.get(place));
        let Some(listed) = listed else { return true };
        suite.outputs.iter().zip(marks).any(|(output, mark)| {
            let value = listed.values.iter().find(|value| value.name == output.field.name);
            let here = value.map(|value| (grade_name(value.grade), predicted(value)));
            here != mark.as_ref().map(|mark| expected(mark, output))
        })
    }
}

/// If an output's baseline is not published, a value that was unchanged can only be exact.
fn expected<'a>(Mark(grade, prediction, ..): &'a Mark, output: &Output) -> (&'a str, String) {
    let grade = if grade == "unchanged" && output.baseline.is_none() { "exact" } else { grade };
    (grade, prediction.clone())
}

/// The problems name files that the player has never seen, so they need a word on where those come from.
fn with_introduction(causes: Problems) -> Problems {
    let mut problems = Problems::from(Problem::new("the page's suite cannot be made into a project"));
    problems.absorb(causes);
    problems
}
