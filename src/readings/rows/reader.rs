//! Making a reading from the cells of one try: each is parsed, blanks are filled in, and the whole is checked.

use super::lookup::LookupTable;
use super::numbered_names::split_number;
use crate::sets::Set;
use engine::base::names::{fold_name, text_code};
use engine::base::problem::{Problem, Problems};
use engine::columns::{Remarks, Row};
use engine::files::FileSystem;
use engine::formula::Symbols;
use engine::schema::{
    Cell, DateOrder, Field, FieldKind, NumberStyle, REMARK_COLUMNS, RawCell, Schema, Tolerance,
    means_no_number, parse_flag,
};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

const LARGEST_TALLY: i64 = 1_000_000_000_000;

/// A blank cell that nothing has filled in yet. As in a `Row`, the flag says whether the cell was filled in.
const STILL_BLANK: (Cell, bool) = (Cell::Blank, false);
/// Stands for a cell whose problem is already noted, so that it is not reported as missing too.
const UNREADABLE: (Cell, bool) = (Cell::Blank, true);

/// What is wrong with a row. Each problem comes with the slot at fault.
pub type SlotProblems = Vec<(usize, Problem)>;

/// What a column such as `damage 2` holds: the slot of `damage`, in the try numbered 2.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NumberedSlot {
    pub slot: usize,
    pub number: u32,
}

/// Reads rows for one suite.
///
/// It numbers the suite's columns as slots, in this order: the inputs, the outputs, the columns of the id, the
/// columns of dates, the remarks, and the tally if the suite has one. A tally says how many like readings a row stands for.
#[derive(Clone)]
pub struct RowReader {
    pub schema: Arc<Schema>,
    /// The slots for each folded name or alias. An input that is also part of the id has two.
    slots_by_name: Arc<HashMap<String, Vec<usize>>>,
    lookup_tables: Arc<Vec<LookupTable>>,
    /// For each input, the value that the config gives it throughout the set being read.
    set_inputs: Vec<Option<Cell>>,
    pub style: NumberStyle,
    date_order: Option<DateOrder>,
    /// The inputs that are filled in from dates, in the order of their slots for those dates.
    dated_inputs: Vec<usize>,
    /// Whether the set being read has a column for the tally.
    pub(crate) has_tally: bool,
    /// Whether a row of the set being read may be skipped as a summary.
    pub(crate) skips_summaries: bool,
    /// If the set being read is a grid, the input whose values its headings are.
    pub(crate) across: Option<String>,
    /// The folded headings that `--column` names.
    flagged_headings: Vec<String>,
    /// With no config, the texts that the formulas mention stand in for the inputs' declared choices.
    pub formula_texts: Vec<Arc<Symbols>>,
}

/// Making a reader.
impl RowReader {
    pub fn new(files: &dyn FileSystem, schema: Arc<Schema>) -> Result<Self, Problems> {
        let mut reader = Self {
            slots_by_name: Arc::default(),
            lookup_tables: Arc::new(LookupTable::load_all(files, &schema)?),
            set_inputs: vec![None; schema.inputs.len()],
            style: NumberStyle::default(),
            date_order: None,
            dated_inputs: (0..schema.inputs.len())
                .filter(|input| schema.inputs[*input].dated.is_some())
                .collect(),
            has_tally: schema.times.as_ref().is_some_and(|times| times.is_required),
            skips_summaries: true,
            across: None,
            flagged_headings: Vec::new(),
            formula_texts: Vec::new(),
            schema,
        };
        reader.slots_by_name = Arc::new(reader.index_slots_by_name());
        Ok(reader)
    }

    fn index_slots_by_name(&self) -> HashMap<String, Vec<usize>> {
        let mut slots_by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for slot in (0..self.slot_count()).filter(|slot| !self.is_derived(*slot)) {
            for name in self.slot_names(slot) {
                let slots = slots_by_name.entry(fold_name(name)).or_default();
                // With no config, a formula may have an input called `note` or `by`. That column is then no remark.
                let is_taken_by_field = self.remark_slots().contains(&slot)
                    && slots.iter().any(|earlier| self.field(*earlier).is_some());
                if !slots.contains(&slot) && !is_taken_by_field {
                    slots.push(slot);
                }
            }
        }
        slots_by_name
    }

    /// A reader that follows the config's settings for this set.
    pub fn for_set(&self, set: &Set) -> Self {
        let value_in_config = |input: &Field| {
            let (_, raw) = set.facts.inputs.iter().find(|(name, _)| *name == input.name)?;
            input.read_input(raw, NumberStyle::AUTHORED).ok()
        };
        let mut slots_by_name = self.slots_by_name.clone();
        for column in &set.facts.columns {
            Arc::make_mut(&mut slots_by_name)
                .insert(fold_name(&column.heading), self.slots_called(&column.name).to_vec());
        }
        Self {
            slots_by_name,
            flagged_headings: set.facts.columns.iter().map(|column| fold_name(&column.heading)).collect(),
            across: set.facts.across.clone(),
            set_inputs: self.schema.inputs.iter().map(value_in_config).collect(),
            style: NumberStyle { decimal: set.facts.decimal, ..self.style },
            date_order: set.facts.dates,
            skips_summaries: set.facts.summaries.unwrap_or(true),
            ..self.clone()
        }
    }

    /// A reader for one table. `columns` has the table's column for each slot, if it has one.
    pub(crate) fn for_columns(&self, columns: &[Option<usize>]) -> Self {
        Self { has_tally: self.tally_slot().is_some_and(|slot| columns[slot].is_some()), ..self.clone() }
    }
}

/// Slots and their names.
impl RowReader {
    pub fn output_slots(&self) -> Range<usize> {
        self.schema.inputs.len()..self.schema.inputs.len() + self.schema.outputs.len()
    }

    /// The slots of the inputs and the outputs.
    pub(crate) fn field_slots(&self) -> Range<usize> {
        0..self.output_slots().end
    }

    fn date_slots(&self) -> Range<usize> {
        let start = self.output_slots().end + self.schema.id.len();
        start..start + self.dated_inputs.len()
    }

    /// The slots of `REMARK_COLUMNS`, and then that of the tally.
    pub fn remark_slots(&self) -> Range<usize> {
        self.date_slots().end..self.slot_count()
    }

    pub(crate) fn tally_slot(&self) -> Option<usize> {
        self.schema.times.as_ref().map(|_| self.slot_count() - 1)
    }

    pub fn slot_count(&self) -> usize {
        self.date_slots().end + REMARK_COLUMNS.len() + usize::from(self.schema.times.is_some())
    }

    /// The input or output that has this slot.
    pub fn field(&self, slot: usize) -> Option<&Field> {
        let Schema { inputs, outputs, .. } = &*self.schema;
        if slot < inputs.len() {
            return Some(&inputs[slot]);
        }
        outputs.get(slot - inputs.len()).map(|output| &output.field)
    }

    /// Whether the slot is filled in later, and is not a column of any file.
    pub fn is_derived(&self, slot: usize) -> bool {
        self.field(slot).is_some_and(|field| field.role.is_derived())
    }

    pub fn slot_name(&self, slot: usize) -> &str {
        if let Some(field) = self.field(slot) {
            &field.name
        } else if slot < self.date_slots().start {
            &self.schema.id[slot - self.output_slots().end]
        } else if let Some(column) = self.schema.date_columns().nth(slot - self.date_slots().start) {
            column
        } else if let Some(times) = &self.schema.times
            && self.tally_slot() == Some(slot)
        {
            &times.column
        } else {
            REMARK_COLUMNS[slot - self.remark_slots().start]
        }
    }

    /// The slot's name, and then its aliases.
    pub(crate) fn slot_names(&self, slot: usize) -> impl Iterator<Item = &str> {
        let aliases = self.field(slot).into_iter().flat_map(|field| &field.aliases);
        std::iter::once(self.slot_name(slot)).chain(aliases.map(String::as_str))
    }

    pub fn slots_called(&self, name: &str) -> &[usize] {
        self.slots_by_name.get(&fold_name(name)).map_or(&[], Vec::as_slice)
    }

    pub fn is_column(&self, name: &str) -> bool {
        !self.slots_called(name).is_empty()
    }

    /// Whether `--column` names this heading. It then wins over a column that has the field's name.
    pub(crate) fn is_named_by_flag(&self, heading: &str) -> bool {
        self.flagged_headings.contains(&fold_name(heading))
    }

    /// Whether the slot is `note`, `by` or `link`.
    pub(crate) fn changes_no_grade(&self, slot: usize) -> bool {
        let disputed = self.remark_slots().start;
        (disputed + 1..disputed + REMARK_COLUMNS.len()).contains(&slot)
    }

    /// The input or output that a name such as `damage 2` stands for. A name that is itself a column of the suite
    /// stands for that column alone.
    pub(crate) fn numbered_slot(&self, name: &str) -> Option<NumberedSlot> {
        let (stem, number) = split_number(name)?;
        let slot = *self.slots_called(stem).iter().find(|slot| self.field(**slot).is_some())?;
        if self.is_column(name) { None } else { Some(NumberedSlot { slot, number }) }
    }

    /// Whether the name marks a row as the header: it is a column of the suite, or a numbered try of an output.
    pub fn is_heading(&self, name: &str) -> bool {
        self.is_column(name)
            || self.numbered_slot(name).is_some_and(|numbered| self.output_slots().contains(&numbered.slot))
    }

    /// Whether a table with no column for this slot must be refused.
    pub fn needs_column(&self, slot: usize) -> bool {
        if self.tally_slot() == Some(slot) {
            return self.schema.times.as_ref().is_some_and(|times| times.is_required);
        }
        self.schema.inputs.get(slot).is_some_and(|input| input.needs_column || self.needs_value(slot))
    }

    /// Whether nothing fills this input in where it is blank.
    pub(super) fn needs_value(&self, slot: usize) -> bool {
        let input = &self.schema.inputs[slot];
        input.value_when_blank().is_none() && !is_filled_from_row(input) && self.set_inputs[slot].is_none()
    }

    /// Whether the cell holds nothing for this slot. Where a number belongs, `NA` or a dash holds nothing.
    pub(crate) fn is_blank(&self, slot: usize, raw: &RawCell) -> bool {
        let RawCell::Text(text) = raw else { return false };
        raw.is_blank()
            || (means_no_number(text) && self.field(slot).is_some_and(|field| field.kind.is_numeric()))
    }
}

/// Lookups.
impl RowReader {
    /// For each input that has a lookup: that input, the inputs that are its keys, and its values by folded keys.
    pub fn lookups(&self) -> impl Iterator<Item = (usize, &[usize], &HashMap<Vec<Cell>, Cell>)> {
        self.lookup_tables.iter().map(|table| (table.input, &table.key_inputs[..], &table.values))
    }

    /// What this input's lookup gives for the reading. It is blank if the input has no lookup, or a key is blank.
    pub fn looked_up(&self, input: usize, reading: &[Cell]) -> Result<Cell, Problem> {
        let Some(table) = self.lookup_tables.iter().find(|table| table.input == input) else {
            return Ok(Cell::Blank);
        };
        let keys: Vec<&Cell> = table.key_inputs.iter().map(|key| &reading[*key]).collect();
        table.find(&keys)
    }

    /// The values of this input that have rows in the first lookup that it is a key of, if there is one.
    pub fn keys_of(&self, input: usize) -> Option<Vec<Cell>> {
        self.lookup_tables.iter().find_map(|table| table.keys_of(input)).map(<[Cell]>::to_vec)
    }

    /// Whether the text is one of the slot's choices, a key of a lookup, or with no config a text of a formula.
    pub(crate) fn is_known_value(&self, slot: usize, text: &str) -> bool {
        let Some(field) = self.field(slot).filter(|field| field.kind.is_text()) else { return false };
        let Ok(cell) = field.read(&RawCell::text(text), self.style) else { return false };
        let is_choice = field.kind != FieldKind::Text;
        let mut keys = self.lookup_tables.iter().filter_map(|table| table.keys_of(slot)).flatten();
        is_choice
            || keys.any(|key| key.folded() == cell.folded())
            || self.formula_texts.iter().any(|texts| texts.get(text_code(text)).is_some())
    }

    fn fill_in_from_lookups(&self, cells: &mut [(Cell, bool)], problems: &mut SlotProblems) {
        for table in self.lookup_tables.iter() {
            if cells[table.input] != STILL_BLANK {
                continue;
            }
            let has_unreadable_key = problems.iter().any(|(slot, _)| table.key_inputs.contains(slot));
            let keys: Vec<&Cell> = table.key_inputs.iter().map(|key| &cells[*key].0).collect();
            cells[table.input] = match table.find(&keys) {
                Ok(cell) if !cell.is_empty() || has_unreadable_key => (cell, true),
                Ok(_) => filled_in(self.schema.inputs[table.input].value_when_blank()),
                Err(problem) => {
                    problems.push((table.input, problem));
                    UNREADABLE
                }
            };
        }
    }
}

/// Reading cells.
impl RowReader {
    /// Reads one reading. `raw_at` gives the cell in each slot.
    pub fn read<'a>(&self, raw_at: &dyn Fn(usize) -> RawCell<'a>) -> Result<Row, SlotProblems> {
        let mut problems = SlotProblems::new();
        let mut cells = Vec::with_capacity(self.field_slots().len());
        for slot in self.field_slots() {
            match self.read_cell(slot, &raw_at(slot)) {
                Ok(cell) => cells.push(cell),
                Err(problem) => {
                    problems.push((slot, problem));
                    cells.push(UNREADABLE);
                }
            }
        }
        self.fill_in_from_dates(raw_at, &mut cells, &mut problems);
        self.fill_in_from_lookups(&mut cells, &mut problems);
        for (slot, (input, cell)) in self.schema.inputs.iter().zip(&cells).enumerate() {
            if *cell == STILL_BLANK {
                problems.push((slot, missing_value(input)));
            }
        }
        match self.read_remarks(raw_at, &|slot| cells[slot].0.clone()) {
            Ok(remarks) if problems.is_empty() => return Ok(Row { cells, remarks }),
            Ok(_) => {}
            Err(problem) => problems.push(problem),
        }
        Err(problems.into_iter().map(|(slot, problem)| (slot, problem.about(self.slot_name(slot)))).collect())
    }

    fn fill_in_from_dates<'a>(
        &self,
        raw_at: &dyn Fn(usize) -> RawCell<'a>,
        cells: &mut [(Cell, bool)],
        problems: &mut SlotProblems,
    ) {
        for (date_slot, &slot) in self.date_slots().zip(&self.dated_inputs) {
            let input = &self.schema.inputs[slot];
            let Some(dated) = &input.dated else { continue };
            let raw = raw_at(date_slot);
            if cells[slot] != STILL_BLANK || (raw.is_blank() && input.lookup.is_some()) {
                continue;
            }
            if raw.is_blank() {
                cells[slot] = filled_in(input.value_when_blank());
                continue;
            }
            cells[slot] = match raw.to_text().and_then(|text| dated.value_on(&text, self.date_order)) {
                Ok(value) => (value, true),
                Err(problem) => {
                    problems.push((date_slot, problem));
                    UNREADABLE
                }
            };
        }
    }

    /// Reads the cell of an input or an output, and says whether it was filled in. Lookups and dates need the rest of
    /// the row, so an input that has either may come back blank.
    pub fn read_cell(&self, slot: usize, raw: &RawCell) -> Result<(Cell, bool), Problem> {
        let raw = if self.is_blank(slot, raw) { &RawCell::BLANK } else { raw };
        let Some(input) = self.schema.inputs.get(slot) else {
            return Ok((self.read_value_seen(slot, raw)?, false));
        };
        let cell = input.read_input(raw, self.style)?;
        if !cell.is_empty() {
            return Ok((cell, false));
        }
        let default = || if is_filled_from_row(input) { None } else { input.value_when_blank() };
        Ok(filled_in(self.set_inputs[slot].clone().or_else(default)))
    }

    fn read_value_seen(&self, slot: usize, raw: &RawCell) -> Result<Cell, Problem> {
        let output = &self.schema.outputs[slot - self.schema.inputs.len()];
        let seen = output.field.read_observed(raw, self.style)?;
        // The default tolerance depends on the last digit written, so it must tell `2.50` from `2.5`.
        if output.tolerance == Tolerance::Default {
            Ok(output.field.mark_trailing_zero(seen, raw, self.style))
        } else {
            Ok(seen)
        }
    }

    /// Fills in the defaults and lookups of inputs that come from no file.
    pub fn complete(&self, inputs: Vec<Cell>) -> Result<Vec<Cell>, Problem> {
        let mut cells = Vec::with_capacity(inputs.len());
        for (slot, cell) in inputs.into_iter().enumerate() {
            cells.push(if cell.is_empty() { self.read_cell(slot, &RawCell::BLANK)? } else { (cell, false) });
        }
        let mut problems = SlotProblems::new();
        self.fill_in_from_dates(&|_| RawCell::BLANK, &mut cells, &mut problems);
        self.fill_in_from_lookups(&mut cells, &mut problems);
        match problems.into_iter().next() {
            Some((slot, problem)) => Err(problem.about(self.slot_name(slot))),
            None => Ok(cells.into_iter().map(|(cell, _)| cell).collect()),
        }
    }

    /// Reads the id, the remarks and the tally. `cell_at` gives an input or an output as it has been read.
    pub(crate) fn read_remarks<'a>(
        &self,
        raw_at: &dyn Fn(usize) -> RawCell<'a>,
        cell_at: &dyn Fn(usize) -> Cell,
    ) -> Result<Remarks, (usize, Problem)> {
        let text_at = |slot: usize| raw_at(slot).to_text().map_err(|problem| (slot, problem));
        let mut id_parts = Vec::new();
        for (id_slot, name) in (self.output_slots().end..).zip(&self.schema.id) {
            // An input that is part of the id counts by its value, however it was typed.
            id_parts.push(match self.slots_called(name).first() {
                Some(slot) if self.field_slots().contains(slot) => cell_at(*slot).to_string(),
                _ => text_at(id_slot)?,
            });
        }

        let [disputed_slot, note_slot, by_slot, link_slot]: [usize; REMARK_COLUMNS.len()] =
            std::array::from_fn(|index| self.remark_slots().start + index);
        // These remarks change no grade, so one that cannot be read is no reason to refuse the reading.
        let optional_text_at = |slot| text_at(slot).ok().filter(|text| !text.is_empty());
        Ok(Remarks {
            id: id_parts.iter().any(|part| !part.is_empty()).then(|| id_parts.join(" / ")),
            disputed: Some(text_at(disputed_slot)?).filter(|reason| is_dispute(reason)),
            note: optional_text_at(note_slot),
            by: optional_text_at(by_slot),
            link: optional_text_at(link_slot),
            later_try: None,
            times: match self.tally_slot() {
                Some(slot) => self.read_tally(&raw_at(slot)).map_err(|problem| (slot, problem))?,
                None => None,
            },
        })
    }

    /// Returns `None` if the set has no column for the tally.
    fn read_tally(&self, raw: &RawCell) -> Result<Option<u64>, Problem> {
        let help = "write how many times this row was seen, as a whole number such as 0, 1 or 25";
        let read_as = |kind| Field::new("tally", kind).read(raw, self.style);
        // It is read as a whole number first, which settles what `1,080` means.
        let cell = read_as(FieldKind::Int).or_else(|_| read_as(FieldKind::Number))?;
        let number = match cell.number() {
            Some(number) => number,
            None if self.has_tally => return Err(Problem::new("the tally is blank").help(help)),
            None => return Ok(None),
        };
        let cause = match number.to_i64() {
            Some(times @ 0..=LARGEST_TALLY) => return Ok(Some(times as u64)),
            _ if number.is_negative() => "is negative",
            _ if number.is_whole() => "is over the limit of 1,000,000,000,000",
            _ => "is not a whole number",
        };
        Err(Problem::new(format!("the tally {} {cause}", number.brief())).help(help))
    }
}

fn is_filled_from_row(input: &Field) -> bool {
    input.lookup.is_some() || input.dated.is_some()
}

/// A blank cell after the attempt to fill it in with this value.
fn filled_in(value: Option<Cell>) -> (Cell, bool) {
    match value {
        Some(cell) => (cell, true),
        None => STILL_BLANK,
    }
}

fn missing_value(input: &Field) -> Problem {
    let problem = Problem::new("a value is needed, but this reading has none");
    match &input.dated {
        Some(dated) => {
            problem.help(format!("fill it in, or give the reading a date under `{}`", dated.column))
        }
        None if input.kind == FieldKind::Bool => problem.help("write yes or no"),
        None => problem,
    }
}

/// An unticked box or a dash under `disputed` does not count as a dispute.
pub fn is_dispute(reason: &str) -> bool {
    !reason.is_empty() && parse_flag(reason) != Some(false) && reason != "-"
}
