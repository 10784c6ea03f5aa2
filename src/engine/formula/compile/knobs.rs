//! Puts knobs in the place of roundings, of the order of a pipeline, and of a table's cells.

use super::compiler::{Compiler, PlacedKnob, Value};
use crate::formula::checked::{Instance, Node, NodeKind};
use crate::formula::ir::{OpId, OpKind};
use crate::formula::knobs::{CellAddress, Knob, KnobSettings, Site, VariedCell};
use crate::formula::syntax::{Comparison, Span};
use crate::formula::types::Type;
use crate::number::Rounding;

/// A longer pipeline has more orders than 64 bits can count.
const MOST_REORDERED_STAGES: usize = 20;

impl<'a> Compiler<'a> {
    pub(super) fn definition_name(&self) -> &'a str {
        self.tree.definition_name(self.definition)
    }

    /// The instances of the definition being compiled. Only a function has any.
    fn instances_of_definition(&self) -> impl Iterator<Item = &'a Instance> {
        self.tree.instances.iter().filter(|instance| instance.definition == self.definition)
    }

    /// Whether `fit` may vary the definition being compiled.
    pub(super) fn may_vary(&self) -> bool {
        let Some(freedom) = self.options.freedom else { return false };
        freedom.only.is_empty() || freedom.only.iter().any(|name| name == self.definition_name())
    }

    fn may_vary_roundings(&self) -> bool {
        self.options.freedom.is_some_and(|freedom| freedom.rounding) && self.may_vary()
    }

    fn may_vary_order(&self) -> bool {
        self.options.freedom.is_some_and(|freedom| freedom.order) && self.may_vary()
    }

    /// The registers that hold the knob's columns. However often its site is expanded, it is one knob.
    fn knob_columns(&mut self, knob: Knob) -> Vec<OpId> {
        let is_whole = knob.settings.are_whole_numbers();
        let next_column = match self.knobs.last() {
            Some((_, last)) => last.first_column + last.knob.width(),
            None => self.tree.schema.inputs.len(),
        };
        let placed = self.knobs.entry(knob.site).or_insert(PlacedKnob { knob, first_column: next_column });
        let columns = placed.first_column..placed.first_column + placed.knob.width();
        columns.map(|column| self.graph.input_with_wholeness(column, is_whole)).collect()
    }

    /// The register of a knob that has one column.
    pub(super) fn knob(&mut self, knob: Knob) -> OpId {
        self.knob_columns(knob)[0]
    }

    /// The knob for the rounding function whose name is written at `function`, if it may vary.
    pub(super) fn rounding_knob(&mut self, function: Span, start: Rounding) -> Option<OpId> {
        if !self.may_vary_roundings() {
            return None;
        }
        let name = format!("{} in {}", self.tree.formula.text(function), self.definition_name());
        Some(self.knob(Knob {
            name,
            site: Site::Rounding(function),
            settings: KnobSettings::Roundings { start },
        }))
    }

    /// Gives the value of a step or a function a rounding for `fit` to try, if the value might have a fraction.
    pub(super) fn with_result_knob(&mut self, value: Value, body: &Node) -> Value {
        let Value::Register(id) = value else { return value };
        let needs_no_rounding = match body.kind {
            // A rounding to whole numbers has a knob already.
            NodeKind::Round { .. } => body.operands.len() == 1,
            NodeKind::Param | NodeKind::Unknown => true,
            _ => false,
        };
        if !self.may_vary_roundings()
            || body.ty != Type::Number
            || needs_no_rounding
            || self.graph.is_whole(id)
        {
            return value;
        }
        let site = Site::Result(body.span);
        if !self.knobs.contains_key(&site) {
            let is_constant_step = self.tree.steps[self.definition].is_some() && self.is_constant(value);
            if is_constant_step
                || self.instances_of_definition().any(|instance| instance.body.ty != Type::Number)
            {
                return value;
            }
        }
        let name = format!("result of {}", self.definition_name());
        let knob =
            self.knob(Knob { name, site, settings: KnobSettings::Roundings { start: Rounding::Keep } });
        Value::Register(self.graph.emit(OpKind::RoundBy, &[id, knob]))
    }

    /// For each place in the pipeline, the register that says which stage comes there. None if the order is fixed.
    pub(super) fn order_knob(&mut self, pipeline: &Node) -> Option<Vec<OpId>> {
        let stages = &pipeline.operands[1..];
        if !self.may_vary_order() || !(2..=MOST_REORDERED_STAGES).contains(&stages.len()) {
            return None;
        }
        let site = Site::Pipeline(pipeline.span);
        if !self.knobs.contains_key(&site) && !self.always_pipes_numbers(pipeline) {
            return None;
        }
        let name = format!("order in {}", self.definition_name());
        let settings = KnobSettings::Orders { stages: stages.iter().map(|stage| stage.span).collect() };
        Some(self.knob_columns(Knob { name, site, settings }))
    }

    /// A new order is written into the text, and so applies to every call of the function that holds the pipeline.
    /// The stages must therefore take and give numbers in all its instances.
    fn always_pipes_numbers(&self, pipeline: &Node) -> bool {
        let span = pipeline.span;
        let mut waiting: Vec<&Node> = self.instances_of_definition().map(|instance| &instance.body).collect();
        while let Some(node) = waiting.pop() {
            if node.span == span && matches!(node.kind, NodeKind::Pipeline(_)) && !pipes_numbers(node) {
                return false;
            }
            waiting.extend(node.operands.iter().filter(|operand| operand.span.contains(span)));
        }
        pipes_numbers(pipeline)
    }

    /// The cell's knob in the rows where this column may vary, and `cell` itself in the others.
    pub(super) fn with_cell_knobs(&mut self, table: usize, column: usize, row: OpId, cell: OpId) -> OpId {
        let Some(freedom) = self.options.freedom else { return cell };
        let start_of = |column| {
            freedom.cells.partition_point(|cell| cell.address < CellAddress { table, column, row: 0 })
        };
        self.search_cell_knobs(&freedom.cells[start_of(column)..start_of(column + 1)], row, cell)
    }

    /// Emits a binary search for the row among the varied cells of one column.
    fn search_cell_knobs(&mut self, cells: &[VariedCell], row: OpId, otherwise: OpId) -> OpId {
        match cells {
            [] => otherwise,
            [cell] => {
                let knob = self.cell_knob(cell);
                let is_this_row = self.compare_row(row, Comparison::Equal, cell);
                self.graph.select(is_this_row, knob, otherwise)
            }
            _ => {
                let (first_half, second_half) = cells.split_at(cells.len() / 2);
                let in_first_half = self.search_cell_knobs(first_half, row, otherwise);
                let in_second_half = self.search_cell_knobs(second_half, row, otherwise);
                let is_before_second_half = self.compare_row(row, Comparison::Less, &second_half[0]);
                self.graph.select(is_before_second_half, in_first_half, in_second_half)
            }
        }
    }

    fn compare_row(&mut self, row: OpId, comparison: Comparison, cell: &VariedCell) -> OpId {
        let row_of_cell = self.graph.code(cell.address.row as i64);
        self.graph.emit(OpKind::Compare(comparison), &[row, row_of_cell])
    }

    fn cell_knob(&mut self, VariedCell { address, start, choices }: &VariedCell) -> OpId {
        let table = &self.tree.tables[address.table];
        let name = format!("{}.{}", table.row_name(address.row), table.column_name(address.column));
        let settings = KnobSettings::Numbers { start: start.clone(), choices: choices.clone() };
        self.knob(Knob { name, site: Site::Cell(*address), settings })
    }
}

fn pipes_numbers(pipeline: &Node) -> bool {
    pipeline.operands.iter().all(|operand| operand.ty == Type::Number)
}
