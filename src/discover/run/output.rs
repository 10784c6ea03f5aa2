//! The search for one output, from the draft as it is to the draft with a better formula.

use super::settings::DiscoverSettings;
use crate::claim::{MissPattern, Obstacle, OutputGrades, SearchRecord, Status};
use crate::columns::{AuthoredFormula, OutputReadings};
use crate::search::{Found, find_formula};
use crate::text::DraftWriter;
use crate::tree::Mode;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::formula::Formula;
use engine::schema::FieldKind;
use research::draft::{Draft, DraftGrades};
use research::edits::Edited;

/// A formula is nearly right if it misses fewer than one row in this many.
const ROWS_PER_MISS_IF_NEARLY_RIGHT: usize = 5;

/// Searches for this output's formula, and puts it into the draft if it is better than what the draft has.
pub fn search_output(
    output: &mut OutputReadings,
    draft: &mut Draft,
    settings: &DiscoverSettings,
    progress: &Progress,
) -> Result<SearchRecord, Problems> {
    let formula = draft.formula()?;
    let has_formula = formula.has_value(output.name());
    let grades_before = if has_formula { Some(draft.marks(output.suite, output.study)?) } else { None };
    let grades_before = grades_before.as_ref();
    if Obstacle::of(output).is_some() || grades_before.is_some_and(|grades| needs_no_search(output, grades)) {
        return Ok(SearchRecord::default());
    }

    let may_start_afresh =
        !grades_before.is_some_and(|grades| is_beyond_a_fresh_search(output, &formula, grades));
    let authored =
        AuthoredFormula::new(output.name(), &formula, output.schema(), output.study, &mut output.columns);
    let authored_tree = authored.as_ref().map(|authored| authored.root.tree());
    let settings = settings.for_search(may_start_afresh);
    let Some(found) = find_formula(&output.columns.samples, authored_tree.as_ref(), &settings, progress)
    else {
        return Ok(SearchRecord::default());
    };

    let writer = DraftWriter { output, draft, formula: &formula };
    let (written, status) = written_and_graded(&writer, &found, authored.as_ref())?;
    let after = OutputGrades { output, grades: &written.marks };
    let is_better = grades_before.is_none_or(|grades| after.is_better_than(OutputGrades { output, grades }));
    if status == Status::None || !is_better {
        return Ok(SearchRecord { tried: found.spent.tried, ..SearchRecord::default() });
    }
    let record = SearchRecord {
        tried: found.spent.tried,
        was_adopted: true,
        held_out_rows: found.held_out_rows,
        rivals: found.rivals.trees.iter().map(|rival| writer.on_one_line(rival)).collect(),
        telling_reading: output.columns.input_cells(&found.rivals.telling_row),
    };
    *draft = written.draft;
    Ok(record)
}

/// Near misses are worth a search even where they are few, since a rounding may be wrong.
fn needs_no_search(output: &OutputReadings, grades: &DraftGrades) -> bool {
    let grades = OutputGrades { output, grades };
    grades.miss_pattern() == MissPattern::Scattered && grades.is_exact()
}

/// A formula that is nearly right with the help of tables or lists cannot be matched by a search that sees neither.
fn is_beyond_a_fresh_search(output: &OutputReadings, formula: &Formula, grades: &DraftGrades) -> bool {
    let grades = OutputGrades { output, grades };
    let has_lists = output.schema().inputs.iter().any(|input| matches!(input.kind, FieldKind::List(_)));
    let is_nearly_right =
        ROWS_PER_MISS_IF_NEARLY_RIGHT * grades.misses().len() < output.columns.samples.len();
    (has_lists || !formula.tables.is_empty()) && is_nearly_right && !grades.has_draws()
}

/// Writes what was found into the draft, and falls back on another way to write it while the engine does not find it
/// exact. Returns that draft, and what the search believes of the formula in it.
fn written_and_graded(
    writer: &DraftWriter,
    found: &Found,
    authored: Option<&AuthoredFormula>,
) -> Result<(Edited, Status), Problems> {
    let output = writer.output;
    let graded = |draft: Draft| Edited::new(draft, output.suite, output.study);
    let is_exact = |written: &Edited| OutputGrades { output, grades: &written.marks }.is_exact();

    if let (Mode::Mending, Some(authored)) = (found.mode, authored) {
        let mended = graded(writer.mended(authored, &found.tree))?;
        // It is not exact if the search copied a step and altered the copy, which no edit in place can do.
        if is_exact(&mended) {
            return Ok((mended, found.status));
        }
    }
    let redefined = graded(writer.redefined(&found.tree))?;
    match &found.without_draws {
        Some(fallback) if !is_exact(&redefined) => {
            Ok((graded(writer.redefined(&fallback.tree))?, fallback.status))
        }
        _ => Ok((redefined, found.status)),
    }
}
