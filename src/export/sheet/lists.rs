//! Lists and records in a sheet. Each item is written out, so a list's length must not depend on the inputs.

use super::expressions::no_answer_like;
use super::scalar::{Grain, Scalar};
use super::translator::{Translated, Translator, Value};
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Node, NodeKind, Type};
use engine::number::{Number, Steps};

const MOST_ITEMS: u64 = 1000;

fn whole(value: usize) -> Scalar {
    Scalar::number(&(value as i64).into())
}

impl Translator<'_> {
    fn items(&mut self, list: &Node) -> Translated<Vec<Value>> {
        match self.value(list)? {
            Value::Several(items) => Ok(items),
            _ => Err(self.refusal(list, "this list")),
        }
    }

    fn scalars(&self, items: Vec<Value>, node: &Node) -> Translated<Vec<Scalar>> {
        items
            .into_iter()
            .map(|item| {
                if let Value::One(scalar) = item { Ok(scalar) } else { Err(self.refusal(node, "this list")) }
            })
            .collect()
    }

    pub fn of_lists(&mut self, node: &Node) -> Translated<Value> {
        let operands = &node.operands[..];
        Ok(match &node.kind {
            NodeKind::List | NodeKind::Record => {
                Value::Several(operands.iter().map(|own| self.value(own)).collect::<Translated<_>>()?)
            }
            NodeKind::Range => Value::Several(self.range(node)?),
            NodeKind::Each(_) if operands.len() == 3 => {
                return Err(self.refusal(
                    &operands[2],
                    "an `if` in a list, but for one that is summed, multiplied or counted",
                ));
            }
            NodeKind::Each(_) => {
                Value::Several(self.terms(node)?.into_iter().map(|(_, item)| item).collect())
            }
            NodeKind::Fold { so_far, item } => {
                let mut value = self.value(&operands[0])?;
                for own in self.items(&operands[1])? {
                    self.bind(*so_far, value);
                    self.bind(*item, own);
                    value = self.value(&operands[2])?;
                }
                value
            }
            NodeKind::Reduce(operator) => Value::One(self.reduce(node, *operator)?),
            NodeKind::Count => Value::One(self.reduce(node, Operator::Add)?),
            NodeKind::Item => self.item(node)?,
            NodeKind::Field(name) => self.items(&operands[0])?.swap_remove(operands[0].ty.position_of(name)),
            NodeKind::Sort => Value::Several(self.sorted(node)?),
            NodeKind::Reverse => Value::Several(self.items(&operands[0])?.into_iter().rev().collect()),
            NodeKind::Flatten => {
                let inner = |list| if let Value::Several(items) = list { items } else { Vec::new() };
                Value::Several(self.items(&operands[0])?.into_iter().flat_map(inner).collect())
            }
            _ => Value::One(self.contains(&operands[0], &operands[1])?),
        })
    }

    fn range(&mut self, node: &Node) -> Translated<Vec<Value>> {
        let parts = node
            .operands
            .iter()
            .map(|part| Ok(self.scalar(part)?.constant))
            .collect::<Translated<Option<Vec<Number>>>>()?;
        match parts.map(|parts| Steps::new(&parts[0], &parts[1], &parts[2])) {
            Some(Some(steps)) if steps.count <= MOST_ITEMS => {
                Ok((0..steps.count).map(|index| Value::One(Scalar::number(&steps.nth(index)))).collect())
            }
            _ => {
                Err(self
                    .refusal(node, "a range that is not of plain numbers, or has more than 1,000 of them"))
            }
        }
    }

    /// A list's items, each with the condition under which it is one.
    fn terms(&mut self, list: &Node) -> Translated<Vec<(Option<Scalar>, Value)>> {
        let NodeKind::Each(variable) = list.kind else {
            return Ok(self.items(list)?.into_iter().map(|item| (None, item)).collect());
        };
        let mut terms = Vec::new();
        for item in self.items(&list.operands[0])? {
            self.bind(variable, item);
            terms.push((
                list.operands.get(2).map(|filter| self.scalar(filter)).transpose()?,
                self.value(&list.operands[1])?,
            ));
        }
        Ok(terms)
    }

    /// A count is a sum of ones.
    fn reduce(&mut self, node: &Node, operator: Operator) -> Translated {
        let (list, is_count) = (&node.operands[0], matches!(node.kind, NodeKind::Count));
        let (mut so_far, neutral) =
            (None, [Operator::Add, Operator::Multiply].iter().position(|own| *own == operator).map(whole));
        for (condition, item) in self.terms(list)? {
            let mut term = match item {
                Value::One(holds) if list.ty == Type::list_of(Type::Bool) => {
                    self.choose(&holds, whole(1), whole(0))
                }
                Value::One(number) if !is_count => number,
                _ => whole(1),
            };
            if let Some(condition) = condition {
                let neutral = neutral
                    .clone()
                    .ok_or_else(|| self.refusal(list, "an `if` in the list of `min` or `max`"))?;
                term = self.choose(&condition, term, neutral);
            }
            let joined = so_far.map_or(term.clone(), |so_far| self.book.arithmetic(operator, so_far, term));
            so_far = Some(self.brief(joined));
        }
        Ok(so_far.or(neutral).unwrap_or(Scalar::atom("NA()")))
    }

    fn item(&mut self, node: &Node) -> Translated<Value> {
        let (items, position) = (self.items(&node.operands[0])?, self.scalar(&node.operands[1])?);
        let Some(first) = items.first() else { return Err(self.refusal(node, "an item of an empty list")) };
        if let Some(known) = position
            .constant
            .as_ref()
            .and_then(Number::to_i64)
            .and_then(|position| items.get(usize::try_from(position - 1).ok()?))
        {
            return Ok(known.clone());
        }
        let position = self.book.settled(position);
        let position = self.book.shared(position);
        items.iter().enumerate().try_rfold(no_answer_like(first), |rest, (index, item)| {
            self.choose_values(
                &super::numbers::compare(Comparison::Equal, &position, &whole(index + 1)),
                item.clone(),
                rest,
                node,
            )
        })
    }

    /// By exchanges of neighbours, which needs no function but `MIN` and `MAX`.
    fn sorted(&mut self, node: &Node) -> Translated<Vec<Value>> {
        let items = self.items(&node.operands[0])?;
        let mut items = self.scalars(items, node)?;
        for index in (1..items.len()).flat_map(|last| (1..=last).rev()) {
            let [a, b] = [index - 1, index].map(|own| self.book.shared(items[own].clone()));
            (items[index - 1], items[index]) = (
                self.book.arithmetic(Operator::Min, a.clone(), b.clone()),
                self.book.arithmetic(Operator::Max, a, b),
            );
        }
        Ok(items.into_iter().map(Value::One).collect())
    }

    fn contains(&mut self, wanted: &Node, list: &Node) -> Translated {
        let value = self.scalar(wanted)?;
        let value = self.book.shared(value);
        if !matches!(list.kind, NodeKind::Range) {
            let items = self.items(list)?;
            let tests = self
                .scalars(items, list)?
                .into_iter()
                .map(|item| self.compare(Comparison::Equal, value.clone(), item, &wanted.ty))
                .collect();
            return Ok(self.connect(false, tests));
        }
        let [low, high, step] = [
            self.scalar(&list.operands[0])?,
            self.scalar(&list.operands[1])?,
            self.scalar(&list.operands[2])?,
        ];
        if step.constant.as_ref().is_none_or(|step| *step <= Number::ZERO) {
            return Err(self.refusal(list, "a range whose step is not a plain number above 0"));
        }
        let mut tests = vec![
            self.book.compare_numbers(Comparison::GreaterOrEqual, value.clone(), low.clone()),
            self.book.compare_numbers(Comparison::LessOrEqual, value.clone(), high),
        ];
        if value.grain.shared(low.grain) != Grain::Over(1) || step.constant != Some(Number::ONE) {
            let offset = self.book.arithmetic(Operator::Subtract, value, low);
            let rest = self.book.arithmetic(Operator::Remainder, offset, step);
            tests.push(self.book.compare_numbers(Comparison::Equal, rest, whole(0)));
        }
        Ok(self.connect(true, tests))
    }
}
