//! A checked tree's expressions as a sheet's formulas. Functions are written out where they are called.

use super::inputs::are_same_text;
use super::numbers::PI;
use super::numbers::{compare, negated};
use super::scalar::{Grain, Rank, Scalar, nesting};
use super::translator::{Translated, Translator, Value, like_cells};
use engine::base::stack::deeper;
use engine::formula::builtins::Unary;
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Node, NodeKind, Replaced, Side, Type};
use engine::number::{BitOperation, Irrational, Number, Pair, Rounding};
use engine::schema::Cell;

/// A longer or deeper formula is broken up, to stay well within what a spreadsheet takes.
const LONGEST_FORMULA: usize = 600;
const DEEPEST_NESTING: usize = 30;
/// Excel refuses a longer shift. This one already leaves no bits, or too many.
const LONGEST_SHIFT: i64 = 53;
const MOST_WORKING_CELLS: usize = 50_000;

impl Translator<'_> {
    pub fn scalar(&mut self, node: &Node) -> Translated {
        match self.value(node)? {
            Value::One(scalar) => Ok(scalar),
            _ => Err(self.refusal(node, "this where one value is needed")),
        }
    }

    pub fn value(&mut self, node: &Node) -> Translated<Value> {
        if self.book.working_cells() > MOST_WORKING_CELLS {
            return Err(self.refusal(node, "a formula that needs more than 50,000 cells"));
        }
        Ok(match deeper(|| self.by_kind(node))? {
            Value::One(scalar) => Value::One(self.brief(scalar)),
            other => other,
        })
    }

    pub fn brief(&mut self, scalar: Scalar) -> Scalar {
        if scalar.text.len() > LONGEST_FORMULA
            || nesting(&scalar.text) > DEEPEST_NESTING
            || scalar.checks.len() > 20
        {
            self.book.shared(scalar)
        } else {
            scalar
        }
    }

    pub fn bind(&mut self, variable: usize, value: Value) {
        let value = self.shared(value);
        self.variables.insert(variable, value);
    }

    fn by_kind(&mut self, node: &Node) -> Translated<Value> {
        let (tree, operands) = (self.tree, &node.operands[..]);
        match &node.kind {
            NodeKind::Function(function) => Ok(Value::Function(*function)),
            NodeKind::Input(input) => self
                .replaced
                .get(&Replaced::Input(*input))
                .cloned()
                .map_or_else(|| self.input(tree.input_name(*input), node), Ok),
            NodeKind::History(name) => self.input(name, node),
            NodeKind::Step(step) => self.step(*step, node),
            NodeKind::Replace { step, replaced } => self.replace(*step, replaced, node),
            NodeKind::Variable(variable) => Ok(self.variables[variable].clone()),
            NodeKind::Param | NodeKind::Branch(_) | NodeKind::Items | NodeKind::Cell => {
                self.value(&operands[0])
            }
            NodeKind::Let(variables) | NodeKind::Pipeline(variables) => {
                for (variable, value) in variables.iter().zip(operands) {
                    let value = self.value(value)?;
                    self.bind(*variable, value);
                }
                self.value(&operands[variables.len()])
            }
            NodeKind::Call(instance) => {
                let arguments = operands.iter().map(|own| self.value(own)).collect::<Translated<Vec<_>>>()?;
                for ((variable, _), value) in tree.instances[*instance].parameters.iter().zip(arguments) {
                    self.bind(*variable, value);
                }
                self.value(&tree.instances[*instance].body)
            }
            NodeKind::Dispatch(functions) => match self.value(&operands[0])? {
                Value::Function(chosen) => {
                    self.value(&operands[1 + functions.iter().position(|own| *own == chosen).unwrap_or(0)])
                }
                _ => Err(self.refusal(node, "a function that the inputs choose")),
            },
            NodeKind::If => self.branches(node, operands, operands.last()),
            NodeKind::Match(_) => self.branches(node, &operands[1..], None),
            NodeKind::List
            | NodeKind::Record
            | NodeKind::Range
            | NodeKind::Each(_)
            | NodeKind::Fold { .. }
            | NodeKind::Reduce(_)
            | NodeKind::Count
            | NodeKind::Item
            | NodeKind::Field(_)
            | NodeKind::Sort
            | NodeKind::Reverse
            | NodeKind::Flatten
            | NodeKind::Contains => self.of_lists(node),
            _ => self.one_value(node).map(Value::One),
        }
    }

    fn one_value(&mut self, node: &Node) -> Translated {
        let operands = &node.operands[..];
        Ok(match &node.kind {
            NodeKind::Number(number) => Scalar::number(number),
            NodeKind::Text(text) => Scalar::text(&self.spellings.spell(text)),
            NodeKind::Bool(flag) => Scalar::flag(*flag),
            NodeKind::Table => Scalar::flag(true),
            NodeKind::Pi => Scalar::atom(PI).known_as(Grain::Unknown, 4.0),
            NodeKind::Unary(unary) => self.unary(node, *unary)?,
            NodeKind::Pair(pair) => self.pair(node, *pair)?,
            NodeKind::Arithmetic(operators) => {
                let mut so_far = self.scalar(&operands[0])?;
                for (operator, operand) in operators.iter().zip(&operands[1..]) {
                    let right = self.scalar(operand)?;
                    let result = self.book.arithmetic(*operator, so_far, right);
                    so_far = self.brief(result);
                }
                so_far
            }
            NodeKind::Power(signs) => self.power(operands, signs)?,
            NodeKind::Round { rounding, .. } => {
                let places = operands
                    .get(1)
                    .map(|own| self.scalar(own))
                    .transpose()?
                    .map_or(Some(0), |own| own.constant?.as_places());
                let places =
                    places.ok_or_else(|| self.refusal(node, "decimal places that are not a plain number"))?;
                let value = self.scalar(&operands[0])?;
                self.book.round_to(*rounding, value, places)
            }
            NodeKind::Compare(comparison) => {
                let [left, right] = [self.scalar(&operands[0])?, self.scalar(&operands[1])?];
                self.compare(*comparison, left, right, &operands[0].ty)
            }
            NodeKind::Not => Scalar::call("NOT", &[&self.scalar(&operands[0])?]),
            NodeKind::And | NodeKind::Or => {
                let parts = operands.iter().map(|own| self.scalar(own)).collect::<Translated<_>>()?;
                self.connect(matches!(node.kind, NodeKind::And), parts)
            }
            NodeKind::Given => self.given(&operands[0])?,
            NodeKind::Has(table) => self.has(*table, node)?,
            NodeKind::Row(table) => {
                Scalar::atom(format!("IF({0}>0,{0},NA())", self.look_up(*table, node)?.text))
            }
            NodeKind::NearestRow(table, side) => self.nearest_row(*table, *side, &operands[0])?,
            NodeKind::Read => {
                let (cell, cells) = self.cell(node)?;
                let text = if cells.contains(&Cell::Blank) {
                    format!("IF(ISBLANK({cell}),NA(),{cell})")
                } else {
                    cell
                };
                like_cells(Scalar::atom(text), &cells)
            }
            _ => return Err(self.refusal(node, "draws")),
        })
    }

    pub fn compare(&mut self, comparison: Comparison, left: Scalar, right: Scalar, ty: &Type) -> Scalar {
        if *ty == Type::Number {
            self.book.compare_numbers(comparison, left, right)
        } else if left.is_free_text && right.is_free_text {
            let same = are_same_text(&left, &right, self.book);
            let same = Scalar::of(Rank::Atom, same.text, &[&left, &right]);
            if comparison == Comparison::Equal { same } else { Scalar::call("NOT", &[&same]) }
        } else {
            compare(comparison, &left, &right)
        }
    }

    /// `AND` and `OR` work out every operand, and so would meet errors that a formula does not.
    pub fn connect(&mut self, is_and: bool, parts: Vec<Scalar>) -> Scalar {
        let mut parts = parts.into_iter().rev();
        let last = parts.next().unwrap_or(Scalar::flag(is_and));
        parts.fold(last, |rest, first| {
            let settled = Scalar::flag(!is_and);
            if is_and { self.choose(&first, rest, settled) } else { self.choose(&first, settled, rest) }
        })
    }

    pub fn choose(&mut self, condition: &Scalar, yes: Scalar, no: Scalar) -> Scalar {
        let [yes, no] = [yes, no].map(|own| self.book.sealed(own));
        let chosen = Scalar::call("IF", &[condition, &yes, &no])
            .known_as(yes.grain.shared(no.grain), yes.bound.max(no.bound));
        let has_scale = yes.scale.is_some() || no.scale.is_some();
        let scale = has_scale.then(|| format!("IF({},{},{})", condition.text, yes.size(), no.size()));
        let chosen = self.book.with_scale(chosen, scale);
        self.brief(Scalar { is_free_text: yes.is_free_text || no.is_free_text, ..chosen })
    }

    pub fn choose_values(
        &mut self,
        condition: &Scalar,
        yes: Value,
        no: Value,
        node: &Node,
    ) -> Translated<Value> {
        match (yes, no) {
            (Value::One(yes), Value::One(no)) => Ok(Value::One(self.choose(condition, yes, no))),
            (Value::Several(yes), Value::Several(no)) if yes.len() == no.len() => {
                let condition = self.book.shared(condition.clone());
                yes.into_iter()
                    .zip(no)
                    .map(|(yes, no)| self.choose_values(&condition, yes, no, node))
                    .collect::<Translated<_>>()
                    .map(Value::Several)
            }
            _ => Err(self.refusal(node, "a choice between functions, or between lists of different lengths")),
        }
    }

    /// From conditions and values by turns.
    fn branches(&mut self, node: &Node, parts: &[Node], otherwise: Option<&Node>) -> Translated<Value> {
        let pairs = parts
            .chunks_exact(2)
            .map(|pair| Ok((self.scalar(&pair[0])?, self.value(&pair[1])?)))
            .collect::<Translated<Vec<_>>>()?;
        let last =
            otherwise.map_or_else(|| Ok(no_answer_like(&pairs[0].1)), |otherwise| self.value(otherwise))?;
        pairs
            .into_iter()
            .try_rfold(last, |rest, (condition, value)| self.choose_values(&condition, value, rest, node))
    }

    fn power(&mut self, operands: &[Node], signs: &[bool]) -> Translated {
        let base = self.scalar(&operands[0])?;
        let raised = if operands.len() == 1 {
            base
        } else {
            let exponent = self.power(&operands[1..], &signs[1..])?;
            let raised = self.book.arithmetic(Operator::Power, base, exponent);
            self.brief(raised)
        };
        Ok(if signs[0] { negated(&raised) } else { raised })
    }

    fn unary(&mut self, node: &Node, unary: Unary) -> Translated {
        let mut value = self.scalar(&node.operands[0])?;
        if matches!(unary, Unary::Irrational(_)) {
            value = self.book.cleared(value);
        }
        let (grain, bound) = (value.grain, value.bound);
        let (name, bound) = match unary {
            Unary::Negate => return Ok(negated(&value)),
            Unary::Abs => {
                return Ok(Scalar {
                    scale: value.scale.clone(),
                    ..Scalar::call("ABS", &[&value]).known_as(grain, bound)
                });
            }
            Unary::Sign => {
                return Ok(Scalar::call("SIGN", &[&self.book.settled(value)]).known_as(Grain::Over(1), 1.0));
            }
            Unary::Wrap { bits: bits @ ..=32, signed } => {
                let whole = self.book.round(Rounding::Trunc, value).checked(1.0);
                let whole = self.book.shared(whole);
                let size = 1_u64 << bits;
                let half = if signed { size / 2 } else { 0 };
                // Not `MOD`, which Excel refuses for a large quotient.
                let text = format!("{0}-{size}*INT(({0}+{half})/{size})", whole.at(Rank::Sum));
                return Ok(
                    Scalar::of(Rank::Sum, text, &[&whole]).known_as(Grain::Over(1), 2_f64.powi(bits as i32))
                );
            }
            Unary::Irrational(Irrational::Sqrt) => {
                let root = Scalar::call("SQRT", &[&value]).known_as(Grain::Unknown, bound.sqrt());
                return Ok(self.book.root(root.checked(1.0), value.is_whole()));
            }
            Unary::Irrational(Irrational::Exp) => ("EXP", bound.exp()),
            Unary::Irrational(Irrational::Ln) => ("LN", 710.0),
            Unary::Irrational(Irrational::Log10) => ("LOG10", 710.0),
            Unary::Irrational(Irrational::Sin) => return Ok(self.book.of_angle("SIN", value)),
            Unary::Irrational(Irrational::Cos) => return Ok(self.book.of_angle("COS", value)),
            Unary::Irrational(Irrational::Tan) => return Ok(self.book.of_angle("TAN", value)),

            Unary::Irrational(Irrational::Log2) => {
                return Ok(self.book.twelve_digits(Scalar::call("LOG", &[&value, &Scalar::atom("2")])));
            }
            _ => return Err(self.refusal(node, "`f32`, `f64`, or whole numbers of 64 bits")),
        };
        Ok(self
            .book
            .twelve_digits(Scalar::call(name, &[&value]).known_as(Grain::Unknown, bound).checked(1.0)))
    }

    fn pair(&mut self, node: &Node, pair: Pair) -> Translated {
        let [a, b] = [self.scalar(&node.operands[0])?, self.scalar(&node.operands[1])?];
        let name = match pair {
            Pair::Atan2 => return Ok(self.book.angle_of(a, b)),
            Pair::Significant => return Err(self.refusal(node, "`significant`")),
            Pair::Bits(BitOperation::Xor) => "BITXOR",
            Pair::Bits(BitOperation::And) => "BITAND",
            Pair::Bits(BitOperation::Or) => "BITOR",
            Pair::Bits(BitOperation::ShiftLeft) => "BITLSHIFT",
            Pair::Bits(BitOperation::ShiftRight) => "BITRSHIFT",
        };
        let [a, mut b] = [a, b].map(|operand| self.book.natural(operand));
        let longest = Number::from(LONGEST_SHIFT);
        if name.ends_with("SHIFT") && b.constant.as_ref().is_none_or(|bits| *bits > longest) {
            b = Scalar::call("MIN", &[&b, &Scalar::number(&longest)]);
        }
        Ok(Scalar::call(name, &[&a, &b]).known_as(Grain::Over(1), 2_f64.powi(48)))
    }

    /// The formula of the cell that a `Read` reads, and all the cells of its column.
    fn cell(&mut self, read: &Node) -> Translated<(String, Vec<Cell>)> {
        let (Type::Cell { table, column }, false) = (&read.operands[0].ty, matches!(read.ty, Type::List(_)))
        else {
            return Err(self.refusal(read, "a table's cell that is a list"));
        };
        let (row, (range, cells)) =
            (self.scalar(&read.operands[0])?, self.column(*table, *column, &read.ty)?);
        Ok((format!("INDEX({range},{})", self.book.shared(row).text), cells))
    }

    /// It is false for a blank key. Any other error in a key stays one.
    fn has(&mut self, table: usize, node: &Node) -> Translated {
        let (tree, row) = (self.tree, self.look_up(table, node)?.text);
        let is_blank = |own: &Node| match own.kind {
            NodeKind::Input(input) if tree.schema.inputs[tree.columns[input]?].optional => {
                Some(format!("ISNA({})", self.inputs.get(tree.input_name(input))?.text))
            }
            _ => None,
        };
        let blanks: Vec<String> = tree.reached([node]).into_iter().filter_map(is_blank).collect();
        let is_there = Scalar::new(Rank::Comparison, format!("{row}>0"));
        Ok(if blanks.is_empty() {
            is_there
        } else {
            Scalar::atom(format!("IF(AND(ISNA({row}),OR({})),FALSE(),{})", blanks.join(","), is_there.text))
        })
    }

    fn given(&mut self, value: &Node) -> Translated {
        if let NodeKind::Read = value.kind {
            return Ok(Scalar::new(Rank::Comparison, format!("{}<>\"\"", self.cell(value)?.0)));
        }
        match self.value(value)? {
            Value::Several(items) => Ok(Scalar::flag(!items.is_empty())),
            Value::One(own) if self.inputs.values().any(|input| input.text == own.text) => {
                Ok(Scalar::atom(format!("IF(ISNA({0}),FALSE(),{0}={0})", own.text)))
            }
            _ => Err(self.refusal(value, "`given` of anything but an input or a table's cell")),
        }
    }

    fn nearest_row(&mut self, table: usize, side: Side, sought: &Node) -> Translated {
        let (keys, _) = self.column(table, self.tree.tables[table].key_columns[0], &Type::Number)?;
        let sought = self.scalar(sought)?;
        let sought = self.sought(sought);
        let sought = self.book.shared(sought).text;
        Ok(Scalar::atom(if side == Side::Below {
            format!("MATCH({sought},{keys},1)")
        } else {
            format!("(SUMPRODUCT(1*({keys}<{sought}))+1)")
        }))
    }
}

pub(super) fn no_answer_like(value: &Value) -> Value {
    match value {
        Value::Several(parts) => Value::Several(parts.iter().map(no_answer_like).collect()),
        _ => Value::One(Scalar::number(&Number::ZERO).called("NA()".to_owned())),
    }
}
