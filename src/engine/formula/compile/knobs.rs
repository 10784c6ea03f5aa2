//! Putting knobs in the place of roundings, orders and cells.

use super::lowering::{Lowering, Value};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{Id, Kind};
use crate::formula::knobs::{CellAddress, Freedom, Knob, KnobSettings, Site, VariedCell};
use crate::formula::syntax::{Comparison, Span};
use crate::formula::types::Type;
use crate::number::Rounding;

/// A pipeline longer than this has more orders than can be counted.
const ORDERED_STAGES: usize = 20;

impl<'a> Lowering<'a> {
    fn owner(&self) -> &'a str {
        self.tree.definition_name(self.definition)
    }

    /// Whether `fit` may vary the definition being lowered.
    pub(super) fn may_vary(&self) -> bool {
        let allows = |freedom: &Freedom| {
            freedom.only.is_empty() || freedom.only.iter().any(|only| only == self.owner())
        };
        self.options.freedom.is_some_and(allows)
    }

    fn may_vary_roundings(&self) -> bool {
        self.options.freedom.is_some_and(|freedom| freedom.rounding) && self.may_vary()
    }

    /// The knob's columns. However often its site is expanded, it is one knob.
    pub(super) fn knob(&mut self, knob: Knob) -> Vec<Id> {
        let is_whole = match &knob.settings {
            KnobSettings::Numbers { start, choices } => start.is_whole() && choices.are_whole(),
            _ => false,
        };
        let inputs = self.tree.schema.inputs.len();
        let next = self.knobs.last().map_or(inputs, |(_, (last, column))| column + last.width());
        let (knob, first) = self.knobs.entry(knob.site).or_insert((knob, next));
        (*first..*first + knob.width()).map(|column| self.graph.input(column, is_whole)).collect()
    }

    pub(super) fn rounding_knob(&mut self, name: Span, start: Rounding) -> Option<Id> {
        if !self.may_vary_roundings() {
            return None;
        }
        let (site, name) =
            (Site::Rounding(name), format!("{} in {}", self.tree.formula.text(name), self.owner()));
        Some(self.knob(Knob { name, site, settings: KnobSettings::Roundings { start } })[0])
    }

    /// A change of the text applies to every call, so a knob needs numbers in every instance of its function.
    fn is_always_numeric(&self, span: Span, test: impl Fn(&Node) -> bool) -> bool {
        let instances = self.tree.instances.iter().filter(|instance| instance.definition == self.definition);
        let mut waiting: Vec<&Node> = instances.map(|instance| &instance.body).collect();
        while let Some(node) = waiting.pop() {
            if node.span == span && !test(node) {
                return false;
            }
            waiting.extend(node.operands.iter().filter(|operand| operand.span.contains(span)));
        }
        true
    }

    /// A step's or a function's value, with a rounding to try where it might have a fraction.
    pub(super) fn with_result_knob(&mut self, value: Value, body: &Node) -> Value {
        let Value::Register(id) = value else { return value };
        let has_own_knob = matches!(
            (&body.kind, &body.operands[..]),
            (NodeKind::Round { .. }, [_]) | (NodeKind::Param | NodeKind::Unknown, _)
        );
        if !self.may_vary_roundings() || body.ty != Type::Number || has_own_knob || self.graph.is_whole(id) {
            return value;
        }
        let site = Site::Result(body.span);
        if !self.knobs.contains_key(&site) {
            let is_constant_step = self.tree.steps[self.definition].is_some() && self.is_constant(value);
            let mut instances =
                self.tree.instances.iter().filter(|instance| instance.definition == self.definition);
            if is_constant_step || instances.any(|instance| instance.body.ty != Type::Number) {
                return value;
            }
        }
        let settings = KnobSettings::Roundings { start: Rounding::Keep };
        let way = self.knob(Knob { name: format!("result of {}", self.owner()), site, settings })[0];
        Value::Register(self.graph.emit(Kind::RoundBy, &[id, way]))
    }

    /// For each place in the pipeline, the column that says which stage comes there.
    pub(super) fn order_knob(&mut self, pipeline: &Node) -> Option<Vec<Id>> {
        let (stages, site) = (&pipeline.operands[1..], Site::Pipeline(pipeline.span));
        if !(self.options.freedom?.order && self.may_vary() && (2..=ORDERED_STAGES).contains(&stages.len())) {
            return None;
        }
        let pipes_numbers = |node: &Node| {
            !matches!(node.kind, NodeKind::Pipeline(_))
                || node.operands.iter().all(|own| own.ty == Type::Number)
        };
        let may_reorder = self.knobs.contains_key(&site)
            || (pipes_numbers(pipeline) && self.is_always_numeric(pipeline.span, pipes_numbers));
        if !may_reorder {
            return None;
        }
        let settings = KnobSettings::Orders { stages: stages.iter().map(|stage| stage.span).collect() };
        Some(self.knob(Knob { name: format!("order in {}", self.owner()), site, settings }))
    }

    /// The option whose index is in the register `which`.
    pub(super) fn pick(&mut self, which: Id, mut options: Vec<Value>) -> Value {
        let last = options.remove(options.len() - 1);
        let mut branches = Vec::new();
        for (index, option) in options.into_iter().enumerate() {
            let code = self.graph.code(index as i64);
            branches.push((self.graph.equal(which, code), option));
        }
        self.first_of(branches, last)
    }

    /// The cell's knob where its row is varied, and otherwise the cell itself.
    pub(super) fn with_cell_knobs(&mut self, table: usize, column: usize, row: Id, cell: Id) -> Id {
        let all = self.options.freedom.map_or(&[][..], |freedom| &freedom.cells);
        let position =
            |column| all.partition_point(|cell| cell.address < CellAddress { table, column, row: 0 });
        self.among(&all[position(column)..position(column + 1)], row, cell)
    }

    /// Finds the row among the cells by halving.
    fn among(&mut self, cells: &[VariedCell], row: Id, otherwise: Id) -> Id {
        let Some(VariedCell { address, start, choices }) = cells.get(cells.len() / 2) else {
            return otherwise;
        };
        let (comparison, yes, no) = if cells.len() == 1 {
            let bound = &self.tree.tables[address.table];
            let name = format!("{}.{}", bound.row_name(address.row), bound.column_name(address.column));
            let settings = KnobSettings::Numbers { start: start.clone(), choices: choices.clone() };
            (Comparison::Equal, self.knob(Knob { name, site: Site::Cell(*address), settings })[0], otherwise)
        } else {
            let (before, after) = cells.split_at(cells.len() / 2);
            (Comparison::Less, self.among(before, row, otherwise), self.among(after, row, otherwise))
        };
        let code = self.graph.code(address.row as i64);
        let condition = self.graph.emit(Kind::Compare(comparison), &[row, code]);
        self.graph.select(condition, yes, no)
    }
}
