//! Writes lists and records, and what is done with them.

use super::snippet::{Code, call};
use super::writer::{OnFailure, Writer};
use crate::shared_syntax::builtin_name;
use engine::base::problem::Problem;
use engine::formula::builtins::Action;
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Node, NodeKind, Type};
use engine::number::{Number, NumberModel};

impl Writer<'_, '_> {
    /// A value that is put somewhere for later use, such as into a list.
    pub fn element(&mut self, node: &Node, on_failure: OnFailure) -> Result<Code, Problem> {
        let value = self.value(node)?;
        // A list or a record holds the failures of its parts itself.
        let is_container = matches!(node.kind, NodeKind::List | NodeKind::Record);
        if on_failure == OnFailure::Hold && !is_container && self.laziness.may_fail(node) {
            return Ok(call("held", &[self.language.delayed(&value)]));
        }
        Ok(value)
    }

    fn elements(&mut self, nodes: &[Node], on_failure: OnFailure) -> Result<Vec<Code>, Problem> {
        nodes.iter().map(|node| self.element(node, on_failure)).collect()
    }

    /// A list that is written out, or a comprehension.
    pub fn new_list(&mut self, node: &Node, on_failure: OnFailure) -> Result<Code, Problem> {
        let NodeKind::Each(variable) = node.kind else {
            let items = self.elements(&node.operands, on_failure)?;
            return Ok(self.language.list(&items));
        };
        let source = self.expression(&node.operands[0])?;
        let name = self.declare_loop_variable(variable);
        let filter = node.operands.get(2).map(|filter| self.expression(filter)).transpose()?;
        let item = self.element(&node.operands[1], on_failure)?;
        Ok(self.language.comprehension(&source, &name, &item, filter.as_ref()))
    }

    /// A list that has no answer unless each of its items has one.
    pub fn whole_list(&mut self, list: &Node) -> Result<Code, Problem> {
        match list.kind {
            NodeKind::List | NodeKind::Each(_) => self.new_list(list, OnFailure::Raise),
            _ if self.laziness.held.items => Ok(call("all_usable", &[self.expression(list)?])),
            _ => self.expression(list),
        }
    }

    /// Calls a helper that needs every item of the node's list.
    pub fn call_on_whole_list(&mut self, helper: &str, node: &Node) -> Result<Code, Problem> {
        let list = self.whole_list(&node.operands[0])?;
        self.call_helper(helper, &[list], node)
    }

    pub fn range(&mut self, node: &Node) -> Result<Code, Problem> {
        let arguments = self.range_arguments(node)?;
        self.call_helper("range", &arguments, node)
    }

    pub fn item(&mut self, node: &Node) -> Result<Code, Problem> {
        Ok(self.call_on_operands("item", node)?.unwrapped_if(self.laziness.held.items))
    }

    pub fn contains(&mut self, wanted: &Node, list: &Node) -> Result<Code, Problem> {
        let wanted = self.value(wanted)?;
        if matches!(list.kind, NodeKind::Range) {
            let mut arguments = vec![wanted];
            arguments.extend(self.range_arguments(list)?);
            return Ok(call("in_range", &arguments));
        }
        let list = self.expression(list)?;
        if self.context.helpers.has("contains") {
            return Ok(call("contains", &[list, wanted]));
        }
        // Python has no such helper, since its own `in` will do for a list that holds no failures.
        Ok(if self.laziness.held.items {
            call("among", &[list, wanted])
        } else {
            wanted.compared("in", &list)
        })
    }

    pub fn count(&mut self, node: &Node) -> Result<Code, Problem> {
        match self.merged_reduction(node)? {
            Some(count) => Ok(count),
            None => self.call_on_whole_list("count", node),
        }
    }

    /// The `sum`, `product`, `min` or `max` of a list.
    pub fn reduce(&mut self, node: &Node, operator: Operator) -> Result<Code, Problem> {
        let only_picks_an_item = matches!(operator, Operator::Min | Operator::Max);
        if !only_picks_an_item && self.context.model == NumberModel::F32 {
            return Err(
                self.refusal(node, "the `sum` or `product` of a list, in a formula with `numbers f32`")
            );
        }
        if let Some(reduced) = self.merged_reduction(node)? {
            return Ok(reduced);
        }
        match operator {
            Operator::Min => self.call_on_whole_list("least", node),
            Operator::Max => self.call_on_whole_list("greatest", node),
            _ => {
                let total = self.call_on_whole_list(builtin_name(Action::Reduce(operator)), node)?;
                Ok(self.context.marked_as_unchecked(total))
            }
        }
    }

    /// `so_far` and `item` are the two variables from which each round works out the next value.
    pub fn fold(&mut self, node: &Node, so_far: usize, item: usize) -> Result<Code, Problem> {
        let [start, list, next] = &node.operands[..] else { unreachable!("a fold has three operands") };
        let holds_failure = self.laziness.held.variables.contains(&so_far);
        let is_merged = self.adds_a_draw(next);
        let start = self.element(start, OnFailure::hold_if(holds_failure))?;
        let list = self.expression(list)?;
        let so_far_name = self.declare(so_far);
        let item_name = self.declare_loop_variable(item);
        // A merged fold holds failures by itself, as one more value that it may have so far.
        self.variables.insert(so_far, Code::atom(&so_far_name).unwrapped_if(holds_failure || is_merged));
        let next = self.element(next, OnFailure::hold_if(holds_failure && !is_merged))?;
        let arguments = [start, self.language.lambda(&[&so_far_name, &item_name], &next), list];
        if is_merged {
            Ok(call("merged_fold", &arguments).marked_as_merged())
        } else {
            Ok(call("fold", &arguments).unwrapped_if(holds_failure))
        }
    }

    /// `given(list)`, which is true if the list has any items.
    pub fn has_items(&mut self, list: &Node, item_type: &Type) -> Result<Code, Problem> {
        let mut items = self.whole_list(list)?;
        // `count` would pass over the conditions that do not hold.
        if *item_type == Type::Bool {
            items = self.language.comprehension(&items, "_", &self.context.flag(true), None);
        }
        let zero = self.context.number(&Number::ZERO);
        Ok(self.context.compare(Comparison::Greater, &call("count", &[items]), &zero, &Type::Number))
    }

    pub fn record(&mut self, node: &Node) -> Result<Code, Problem> {
        let Type::Record(fields) = &node.ty else { unreachable!("a record has the type of one") };
        let values = self.elements(&node.operands, OnFailure::hold_if(self.laziness.held.fields))?;
        let members: Vec<(String, Code)> = fields.iter().map(|(name, _)| name.clone()).zip(values).collect();
        Ok(self.language.record(&members, &node.ty))
    }

    pub fn field(&mut self, record: &Node, name: &str) -> Result<Code, Problem> {
        let record = self.expression(record)?;
        let field = self.language.field(&record, name).unwrapped_if(self.laziness.held.fields);
        let may_be_blank = self.context.optional_fields.iter().any(|optional| optional == name);
        Ok(if may_be_blank { call("needed", &[field]) } else { field })
    }
}
