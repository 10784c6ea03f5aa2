//! One row of any format, made into a reading: parsed, filled in and checked.

use super::lookup::Roster;
use super::set::Set;
use engine::base::names::{fold, text_code};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::quoted;
use engine::columns::{Remarks, Row};
use engine::files::FileSystem;
use engine::formula::Symbols;
use engine::schema::{Cell, Field, Kind, REMARK_COLUMNS, Raw, Schema, Style, Tolerance, parse_flag};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// What is wrong with a row, each with the slot at fault.
pub type Faults = Vec<(usize, Problem)>;

/// Reads rows for one suite. Its slots are the inputs, the outputs, the id's columns, the remarks and the tally.
#[derive(Clone)]
pub struct RowReader {
    pub schema: Arc<Schema>,
    slots: Arc<HashMap<String, Vec<usize>>>,
    rosters: Arc<Vec<Roster>>,
    /// For each input, what the config says of the set being read.
    facts: Vec<Option<Cell>>,
    pub style: Style,
    /// Whether the set being read has a column for the tally.
    pub(super) has_tally: bool,
    /// Whether a row of the set being read may be passed over as a summary.
    pub(super) has_summaries: bool,
    /// With no config, the formulas' texts stand in for the inputs' declared choices.
    pub formula_texts: Vec<Arc<Symbols>>,
}

impl RowReader {
    pub fn new(files: &dyn FileSystem, schema: Arc<Schema>) -> Result<Self, Problems> {
        let rosters = Arc::new(Roster::load_all(files, &schema)?);
        let facts = vec![None; schema.inputs.len()];
        let has_tally = schema.times.as_ref().is_some_and(|times| times.is_required);
        let mut reader = Self {
            schema,
            slots: Arc::default(),
            rosters,
            facts,
            style: Style::default(),
            has_tally,
            has_summaries: true,
            formula_texts: Vec::new(),
        };
        let mut slots: HashMap<String, Vec<usize>> = HashMap::new();
        for slot in (0..reader.slot_count()).filter(|slot| !reader.is_derived(*slot)) {
            for name in reader.slot_names(slot) {
                let slots = slots.entry(fold(name)).or_default();
                // With no config, a formula's own `note` or `by` is no remark.
                let taken =
                    reader.remark_slots().contains(&slot) && slots.iter().any(|s| reader.field(*s).is_some());
                if !slots.contains(&slot) && !taken {
                    slots.push(slot);
                }
            }
        }
        reader.slots = Arc::new(slots);
        Ok(reader)
    }

    /// For each input with a lookup, its keys' inputs and its cells by folded key.
    pub fn lookups(&self) -> impl Iterator<Item = (usize, &[usize], &HashMap<Vec<Cell>, Cell>)> {
        self.rosters.iter().map(|roster| (roster.input, &roster.by[..], &roster.cells))
    }

    /// What this input's lookup gives for the reading's keys: blank where it has none, or a key is blank.
    pub fn looked_up(&self, input: usize, reading: &[Cell]) -> Result<Cell, Problem> {
        let Some(roster) = self.rosters.iter().find(|roster| roster.input == input) else {
            return Ok(Cell::Blank);
        };
        roster.find(&roster.by.iter().map(|key| &reading[*key]).collect::<Vec<_>>())
    }

    /// The values that the first lookup by this input has rows for; none if it is no key.
    pub fn keys_of(&self, input: usize) -> Option<Vec<Cell>> {
        self.rosters
            .iter()
            .find_map(|roster| Some(roster.keys[roster.by.iter().position(|key| *key == input)?].clone()))
    }

    pub fn for_set(&self, set: &Set) -> Self {
        let fact = |input: &Field| {
            let (_, raw) = set.facts.inputs.iter().find(|(name, _)| *name == input.name)?;
            input.read_input(raw, Style::AUTHORED).ok()
        };
        let style = Style { decimal: set.facts.decimal, ..self.style };
        Self {
            facts: self.schema.inputs.iter().map(fact).collect(),
            style,
            has_summaries: set.facts.summaries.unwrap_or(true),
            ..self.clone()
        }
    }

    /// For a table that has a column for each of these slots.
    pub fn for_columns(&self, columns: &[Option<usize>]) -> Self {
        Self { has_tally: self.times_slot().is_some_and(|slot| columns[slot].is_some()), ..self.clone() }
    }

    pub fn output_slots(&self) -> Range<usize> {
        self.schema.inputs.len()..self.schema.inputs.len() + self.schema.outputs.len()
    }

    pub fn remark_slots(&self) -> Range<usize> {
        self.output_slots().end + self.schema.id.len()..self.slot_count()
    }

    pub fn slot_count(&self) -> usize {
        self.output_slots().end
            + self.schema.id.len()
            + REMARK_COLUMNS.len()
            + usize::from(self.schema.times.is_some())
    }

    pub(super) fn times_slot(&self) -> Option<usize> {
        self.schema.times.as_ref().map(|_| self.slot_count() - 1)
    }

    pub fn field(&self, slot: usize) -> Option<&Field> {
        let Schema { inputs, outputs, .. } = &*self.schema;
        inputs.get(slot).or_else(|| Some(&outputs.get(slot - inputs.len())?.field))
    }

    /// Whether the slot is filled in later, and is no column of any file.
    pub fn is_derived(&self, slot: usize) -> bool {
        self.field(slot).is_some_and(|field| field.role.is_derived())
    }

    pub fn slot_name(&self, slot: usize) -> &str {
        match self.field(slot) {
            Some(field) => &field.name,
            None if slot < self.remark_slots().start => &self.schema.id[slot - self.output_slots().end],
            None => match &self.schema.times {
                Some(times) if self.times_slot() == Some(slot) => &times.column,
                _ => REMARK_COLUMNS[slot - self.remark_slots().start],
            },
        }
    }

    pub fn slot_names(&self, slot: usize) -> impl Iterator<Item = &str> {
        let aliases = self.field(slot).into_iter().flat_map(|field| &field.aliases);
        std::iter::once(self.slot_name(slot)).chain(aliases.map(String::as_str))
    }

    pub fn slots_called(&self, name: &str) -> &[usize] {
        self.slots.get(&fold(name)).map_or(&[], Vec::as_slice)
    }

    pub fn is_column(&self, name: &str) -> bool {
        !self.slots_called(name).is_empty()
    }

    pub fn needs_column(&self, slot: usize) -> bool {
        if self.times_slot() == Some(slot) {
            return self.schema.times.as_ref().is_some_and(|times| times.is_required);
        }
        self.schema.inputs.get(slot).is_some_and(|input| input.needs_column || self.needs_value(slot))
    }

    /// Whether nothing fills this input in where it is blank.
    pub(super) fn needs_value(&self, slot: usize) -> bool {
        let input = &self.schema.inputs[slot];
        input.when_blank().is_none() && input.lookup.is_none() && self.facts[slot].is_none()
    }

    /// Whether the text is one of the slot's choices, a key of its lookup, or with no config a text of a formula.
    pub(super) fn is_known_value(&self, slot: usize, text: &str) -> bool {
        let Some(field) = self.field(slot).filter(|field| field.kind.is_text()) else { return false };
        let Ok(cell) = field.read(&Raw::text(text), self.style) else { return false };
        let is_key = |roster: &Roster| {
            let keys = roster.by.iter().position(|input| *input == slot).map(|key| &roster.keys[key]);
            keys.into_iter().flatten().any(|key| key.folded() == cell.folded())
        };
        field.kind != Kind::Text
            || self.rosters.iter().any(is_key)
            || self.formula_texts.iter().any(|texts| texts.get(text_code(text)).is_some())
    }

    /// A warning that an ignored column may have been meant for this slot, where that changes a grade.
    pub fn near_miss(&self, slot: usize, typed: &str) -> Option<Problem> {
        let name = self.slot_name(slot);
        if self.is_derived(slot) {
            let message = format!(
                "the column {} is ignored, since `{name}` is an unknown, which is solved for",
                quoted(typed)
            );
            return (fold(typed) == fold(name)).then(|| Problem::new(message).warning());
        }
        let consequence = match self.schema.inputs.get(slot) {
            Some(Field { default: Some(default), lookup: None, .. }) => {
                format!("`{name}` is taken as {}", default.brief())
            }
            _ if self.times_slot() == Some(slot) => "each row is taken as one reading".to_owned(),
            _ if self.field(slot).is_some() || name == REMARK_COLUMNS[0] => {
                format!("`{name}` is taken as blank")
            }
            _ => return None,
        };
        let problem = Problem::new(format!("the column {} is ignored, and {consequence}", quoted(typed)));
        Some(problem.help(format!("did you mean `{name}`?")).warning())
    }

    /// One cell, and whether it was filled in. A blank that is still blank needs the rest of its row.
    pub fn read_cell(&self, slot: usize, raw: &Raw) -> Result<(Cell, bool), Problem> {
        let Some(input) = self.schema.inputs.get(slot) else {
            let output = &self.schema.outputs[slot - self.schema.inputs.len()];
            let seen = output.field.read_observed(raw, self.style)?;
            let needs_last_digit = output.tolerance == Tolerance::Default;
            return Ok((
                if needs_last_digit { output.field.with_padding(seen, raw, self.style) } else { seen },
                false,
            ));
        };
        let cell = input.read_input(raw, self.style)?;
        if !cell.is_empty() {
            return Ok((cell, false));
        }
        let fallback = || if input.lookup.is_none() { input.when_blank() } else { None };
        Ok(self.facts[slot].clone().or_else(fallback).map_or((Cell::Blank, false), |cell| (cell, true)))
    }

    pub fn read<'a>(&self, raw: &dyn Fn(usize) -> Raw<'a>) -> Result<Row, Faults> {
        let mut faults = Faults::new();
        let mut cells = Vec::with_capacity(self.output_slots().end);
        for slot in 0..self.output_slots().end {
            cells.push(self.read_cell(slot, &raw(slot)).unwrap_or_else(|problem| {
                faults.push((slot, problem));
                (Cell::Blank, true)
            }));
        }
        self.look_up(&mut cells, &mut faults);
        for slot in (0..self.schema.inputs.len()).filter(|slot| cells[*slot] == (Cell::Blank, false)) {
            let help = (self.schema.inputs[slot].kind == Kind::Bool).then(|| "write yes or no".to_owned());
            faults.push((slot, Problem::new("a value is needed, and there is none").maybe_help(help)));
        }
        match self.remarks(raw, &|slot| cells[slot].0.clone()) {
            Ok(remarks) if faults.is_empty() => return Ok(Row { cells, remarks }),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
        Err(faults.into_iter().map(|(slot, problem)| (slot, problem.about(self.slot_name(slot)))).collect())
    }

    fn look_up(&self, cells: &mut [(Cell, bool)], faults: &mut Faults) {
        for roster in self.rosters.iter() {
            let keys_failed = faults.iter().any(|(slot, _)| roster.by.contains(slot));
            if cells[roster.input] == (Cell::Blank, false) {
                let keys: Vec<&Cell> = roster.by.iter().map(|key| &cells[*key].0).collect();
                cells[roster.input] = match roster.find(&keys) {
                    Ok(cell) if !cell.is_empty() || keys_failed => (cell, true),
                    Ok(_) => self.schema.inputs[roster.input]
                        .when_blank()
                        .map_or((Cell::Blank, false), |cell| (cell, true)),
                    Err(problem) => {
                        faults.push((roster.input, problem));
                        (Cell::Blank, true)
                    }
                };
            }
        }
    }

    /// Inputs that come from no file, with their defaults and lookups filled in.
    pub fn complete(&self, inputs: Vec<Cell>) -> Result<Vec<Cell>, Problem> {
        let fill = |(slot, cell): (usize, Cell)| {
            if cell.is_empty() { self.read_cell(slot, &Raw::BLANK) } else { Ok((cell, false)) }
        };
        let mut cells = inputs.into_iter().enumerate().map(fill).collect::<Result<Vec<_>, _>>()?;
        let mut faults = Faults::new();
        self.look_up(&mut cells, &mut faults);
        match faults.into_iter().next() {
            Some((slot, problem)) => Err(problem.about(self.slot_name(slot))),
            None => Ok(cells.into_iter().map(|(cell, _)| cell).collect()),
        }
    }

    pub(super) fn remarks<'a>(
        &self,
        raw: &dyn Fn(usize) -> Raw<'a>,
        cell: &dyn Fn(usize) -> Cell,
    ) -> Result<Remarks, (usize, Problem)> {
        let text = |slot: usize| raw(slot).to_text().map_err(|problem| (slot, problem));
        let given = |text: String| (!text.is_empty()).then_some(text);
        let mut id = Vec::new();
        for (slot, name) in (self.output_slots().end..).zip(&self.schema.id) {
            // An input that is part of the id counts by its value, however it was typed.
            let field = self.slots_called(name).first().filter(|own| **own < self.output_slots().end);
            id.push(field.map_or_else(|| text(slot), |own| Ok(cell(*own).to_string()))?);
        }
        let first = self.remark_slots().start;
        let aside = |slot| text(slot).ok().and_then(given);
        Ok(Remarks {
            id: id.iter().any(|part| !part.is_empty()).then(|| id.join(" / ")),
            // An unticked box is no dispute.
            disputed: given(text(first)?).filter(|reason| parse_flag(reason) != Some(false) && reason != "-"),
            note: aside(first + 1),
            by: aside(first + 2),
            link: aside(first + 3),
            later_try: None,
            times: self
                .times_slot()
                .map_or(Ok(None), |slot| self.tally(&raw(slot)).map_err(|problem| (slot, problem)))?,
        })
    }

    /// None where the set has no such column.
    fn tally(&self, raw: &Raw) -> Result<Option<u64>, Problem> {
        const MOST: i64 = 1_000_000_000_000;
        let help = "a tally is how many times this was seen: 0, 1, 2 and so on";
        let read = |kind| Field::new("tally", kind).read(raw, self.style);
        // As a whole number first, which settles `1,080`.
        let Some(number) = read(Kind::Int).or_else(|_| read(Kind::Number))?.number() else {
            return if self.has_tally {
                Err(Problem::new("the tally is blank").help(help))
            } else {
                Ok(None)
            };
        };
        let cause = match number.to_i64() {
            Some(times @ 0..=MOST) => return Ok(Some(times as u64)),
            _ if number.is_negative() => "is negative",
            _ if number.is_whole() => "is above 10^12",
            _ => "is not a whole number",
        };
        Err(Problem::new(format!("the tally {} {cause}", number.brief())).help(help))
    }
}
