//! A checked tree's expressions as code.

use super::failures::usable;
use super::language::{Body, Code, Rank, call};
use super::laziness::bindings;
use super::numbers::{builtin_name, finite};
use super::writer::{Writer, Written};
use engine::base::stack::deeper;
use engine::base::wording::joined;
use engine::formula::builtins::Action;
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Node, NodeKind, Replaced, Type};

/// Lua finds a step through a metamethod, and allows only 200 of those and of protected calls at once.
const LONGEST_CHAIN_OF_MEMBERS: usize = 50;

impl Writer<'_, '_> {
    pub fn expr(&mut self, node: &Node) -> Written {
        self.unmerged(node).map(|code| self.as_operand(node, code))
    }

    pub fn unmerged(&mut self, node: &Node) -> Written {
        deeper(|| self.within(node, |writer| writer.by_kind(node)))
    }

    /// In the form in which it is kept or passed on.
    pub fn value(&mut self, node: &Node) -> Written {
        self.expr(node).map(|code| self.context.stored(code))
    }

    fn values(&mut self, nodes: &[Node]) -> Written<Vec<Code>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn with_helper(&mut self, name: &str, node: &Node) -> Written {
        let arguments = self.values(&node.operands)?;
        self.helper(name, &arguments, node)
    }

    fn on_whole_list(&mut self, name: &str, node: &Node) -> Written {
        let list = self.whole_list(&node.operands[0])?;
        self.helper(name, &[list], node)
    }

    fn step(&self, reading: Code, step: usize) -> Code {
        let name = self.tree.definition_name(step);
        let value = if self.is_called(step) {
            self.language.call_defined(&self.version, name, &[])
        } else if self.longest_chain > LONGEST_CHAIN_OF_MEMBERS && self.context.library.has("step_of") {
            call("step_of", &[reading, self.context.label(name)])
        } else {
            self.language.member(&reading, name)
        };
        self.replaceable(Replaced::Step(step), value)
    }

    fn by_kind(&mut self, node: &Node) -> Written {
        let (tree, language, operands) = (self.tree, self.language, &node.operands[..]);
        match &node.kind {
            NodeKind::Number(number) => Ok(self.context.number(number)),
            NodeKind::Text(text) => Ok(self.context.text(text)),
            NodeKind::Bool(flag) => Ok(self.context.flag(*flag)),
            NodeKind::Function(function) => Ok(self.context.label(tree.function_name(*function))),
            // Its type says which table it is.
            NodeKind::Table | NodeKind::Invalid | NodeKind::Unknown => Ok(self.context.flag(true)),
            NodeKind::Input(input) => {
                let value = language.member(&self.reading(), tree.input_name(*input));
                Ok(self.replaceable(Replaced::Input(*input), value))
            }
            NodeKind::History(name) => Ok(language.member(&self.reading(), name)),
            NodeKind::Step(step) => Ok(self.step(self.reading(), *step)),
            NodeKind::Variable(variable) => Ok(self.variables[variable].clone()),
            NodeKind::Replace { step, replaced } => self.replace(*step, replaced, node),
            NodeKind::Param | NodeKind::Branch(_) | NodeKind::Items | NodeKind::Cell => {
                self.expr(&operands[0])
            }
            NodeKind::Let(_) => self.let_in(&bindings(node), &operands[operands.len() - 1]),
            NodeKind::Pipeline(_) => self.pipeline(node),
            NodeKind::Unary(unary) => self.unary(node, *unary),
            NodeKind::Pair(pair) => self.values(operands).and_then(|both| self.pair(*pair, both, node)),
            NodeKind::Pi => self.on_numbers(Action::Pi, Vec::new(), node),
            NodeKind::Arithmetic(operators) => self.chain(node, operators),
            NodeKind::Power(signs) => self.power(node, signs),
            NodeKind::Round { rounding, .. } => self.round(node, *rounding),
            NodeKind::Compare(comparison) => {
                let sides = [self.expr(&operands[0])?, self.expr(&operands[1])?].map(finite);
                Ok(language.compare(*comparison, sides.each_ref(), &operands[0].ty, self.context.model))
            }
            NodeKind::Contains => self.contains(node),
            NodeKind::Not => Ok(Code::new(
                Rank::Not,
                format!("{}{}", language.words().not, self.expr(&operands[0])?.at(Rank::Atom)),
            )),
            NodeKind::And => self.connect(operands, Rank::And),
            NodeKind::Or => self.connect(operands, Rank::Or),
            NodeKind::If | NodeKind::Match(_) | NodeKind::Dispatch(_) => {
                let Body { branches, otherwise } = self.body(node)?;
                Ok(branches.iter().rfold(otherwise, |rest, (condition, value)| {
                    language.choose(condition, [value, &rest], &node.ty)
                }))
            }
            NodeKind::Call(instance) => self.call_defined(*instance, operands),
            NodeKind::List | NodeKind::Each(_) => self.new_list(node, self.laziness.held.items),
            NodeKind::Range => self.range_parts(node).and_then(|parts| self.helper("range", &parts, node)),
            NodeKind::Fold { so_far, item } => self.fold(*so_far, *item, operands),
            NodeKind::Reduce(operator) => self.reduce(node, *operator),
            NodeKind::Item => Ok(usable(self.with_helper("item", node)?, self.laziness.held.items)),
            NodeKind::Sort => self.on_whole_list("sort", node),
            NodeKind::Reverse => self.with_helper("reverse", node),
            NodeKind::Flatten => self.on_whole_list("flatten", node),
            NodeKind::Count => self.merged_total(node)?.map_or_else(|| self.on_whole_list("count", node), Ok),
            NodeKind::Draw(law) => self.draw(*law, node),
            NodeKind::Afresh(afresh) => {
                Err(self.refusal(node, &format!("`{}`", builtin_name(Action::Afresh(*afresh)))))
            }
            NodeKind::Record => {
                let Type::Record(fields) = &node.ty else { unreachable!("a record has the type of one") };
                let members: Vec<_> = fields
                    .iter()
                    .map(|(name, _)| name.clone())
                    .zip(self.all_kept(operands, self.laziness.held.fields)?)
                    .collect();
                Ok(language.record(&members, &node.ty))
            }
            NodeKind::Field(name) => {
                let field =
                    usable(language.field(&self.expr(&operands[0])?, name), self.laziness.held.fields);
                Ok(if self.context.optional_fields.contains(name) { call("needed", &[field]) } else { field })
            }
            NodeKind::Given => self.given(&operands[0]),
            NodeKind::Row(table) => self.look_up("row", *table, node),
            NodeKind::Has(table) => {
                let has = self.look_up("has", *table, node)?;
                Ok(if self.laziness.may_fail(node) {
                    call("unless_blank", &[language.function(&[], &has)])
                } else {
                    has
                })
            }
            NodeKind::NearestRow(table, side) => self.nearest_row(*table, *side, node),
            NodeKind::Read => self.read(node),
        }
    }

    /// With its outermost branches apart, so that they can be statements.
    pub fn body(&mut self, node: &Node) -> Written<Body> {
        let operands = &node.operands[..];
        let (pairs, last) = match &node.kind {
            NodeKind::If => (operands, operands.last()),
            NodeKind::Match(_) => (&operands[1..], None),
            NodeKind::Dispatch(functions) => {
                let (chosen, mut calls) = (self.expr(&operands[0])?, self.values(&operands[1..])?);
                let otherwise = calls.pop().unwrap_or_else(|| call("fail", &[]));
                let is_chosen = |function| {
                    self.language.compare(
                        Comparison::Equal,
                        [&chosen, &self.context.label(self.tree.function_name(function))],
                        &Type::TEXT,
                        self.context.model,
                    )
                };
                return Ok(Body {
                    branches: functions.iter().copied().map(is_chosen).zip(calls).collect(),
                    otherwise,
                });
            }
            NodeKind::Branch(_) => return self.body(&operands[0]),
            NodeKind::Let(_) if self.inline_all(node)? => return self.body(&operands[operands.len() - 1]),
            _ => return Ok(Body { branches: Vec::new(), otherwise: self.value(node)? }),
        };
        let mut branches = Vec::new();
        for pair in pairs.chunks_exact(2) {
            branches.push((self.expr(&pair[0])?, self.value(&pair[1])?));
        }
        let rest = last
            .map(|last| deeper(|| self.body(last)))
            .transpose()?
            .unwrap_or_else(|| Body { branches: Vec::new(), otherwise: call("fail", &[]) });
        branches.extend(rest.branches);
        Ok(Body { branches, otherwise: rest.otherwise })
    }

    fn inline_all(&mut self, node: &Node) -> Written<bool> {
        for (variable, value, user) in bindings(node) {
            let code = self.expr(value)?;
            if !self.inline(variable, (value, &code), user) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn let_in(&mut self, bindings: &[(usize, &Node, &Node)], body: &Node) -> Written {
        let Some(((variable, value, user), rest)) = bindings.split_first() else { return self.expr(body) };
        let code = self.expr(value)?;
        self.binding(*variable, (value, code), user, &mut |writer| writer.let_in(rest, body))
    }

    fn pipeline(&mut self, node: &Node) -> Written {
        let mut so_far = self.expr(&node.operands[0])?;
        let mut draws = usize::from(self.adds_draws(&node.operands[0]));
        for (variable, _, stage) in bindings(node) {
            so_far = self.before_operand(so_far, stage, &mut draws);
            // The whole pipeline speaks for the stages so far, since any of them may draw.
            so_far = self.binding(variable, (node, so_far), stage, &mut |writer| writer.expr(stage))?;
        }
        Ok(so_far)
    }

    fn connect(&mut self, operands: &[Node], rank: Rank) -> Written {
        let mut parts = self.values(operands)?;
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let word = if rank == Rank::And { self.language.words().and } else { self.language.words().or };
        Ok(Code::new(rank, joined(parts.iter().map(|part| part.at(Rank::Not)), &format!(" {word} "))))
    }

    fn contains(&mut self, node: &Node) -> Written {
        let (wanted, list) = (self.value(&node.operands[0])?, &node.operands[1]);
        if matches!(list.kind, NodeKind::Range) {
            return Ok(call("in_range", &[vec![wanted], self.range_parts(list)?].concat()));
        }
        let list = self.expr(list)?;
        Ok(if self.context.library.has("contains") {
            call("contains", &[list, wanted])
        } else if self.laziness.held.items {
            call("among", &[list, wanted])
        } else {
            Code::new(Rank::Comparison, format!("{} in {}", wanted.at(Rank::Sum), list.at(Rank::Sum)))
        })
    }

    fn reduce(&mut self, node: &Node, operator: Operator) -> Written {
        let is_extreme = matches!(operator, Operator::Min | Operator::Max);
        if !is_extreme && self.context.model == engine::number::Model::F32 {
            return Err(self.refusal(node, "the sum or product of a list, where the numbers are f32"));
        }
        if let Some(total) = self.merged_total(node)? {
            return Ok(total);
        }
        match operator {
            Operator::Min => self.on_whole_list("least", node),
            Operator::Max => self.on_whole_list("greatest", node),
            _ => {
                let total = self.on_whole_list(builtin_name(Action::Reduce(operator)), node)?;
                Ok(self.context.unchecked(total))
            }
        }
    }

    fn given(&mut self, value: &Node) -> Written {
        let Type::List(item) = &value.ty else {
            let code = self.value(value)?;
            return Ok(call("given", &[self.language.function(&[], &code)]));
        };
        let code = self.whole_list(value)?;
        // `count` passes over conditions that do not hold.
        let items = if **item == Type::Bool {
            self.language.each(&code, "_", &self.context.flag(true), None)
        } else {
            code
        };
        let zero = self.context.number(&engine::number::Number::ZERO);
        Ok(self.language.compare(
            Comparison::Greater,
            [&call("count", &[items]), &zero],
            &Type::Number,
            self.context.model,
        ))
    }

    fn call_defined(&mut self, instance: usize, operands: &[Node]) -> Written {
        let mut arguments = Vec::new();
        for ((parameter, _), operand) in
            self.tree.instances[self.laziness.written_as[instance]].parameters.iter().zip(operands)
        {
            let value = self.value(operand)?;
            arguments.push(if self.laziness.is_doubtful(*parameter) {
                self.deferred(operand, value)
            } else {
                value
            });
        }
        Ok(self.language.call_defined(&self.version, &self.instance_name(instance), &arguments))
    }

    fn replace(&mut self, step: usize, replaced: &[Replaced], node: &Node) -> Written {
        let mut changes = Vec::new();
        for (which, value) in replaced.iter().zip(&node.operands) {
            let name = self.language.member_name(self.tree.replaced_name(*which));
            changes.push((name, self.kept(value, self.laziness.held.replaced.contains(which))?));
        }
        let changes = self.language.mapping(&changes);
        if !self.tree.steps[step].as_ref().is_some_and(|value| self.merges_within(value)) {
            return Ok(self.step(call("replaced", &[self.reading(), changes]), step));
        }
        let read = self.language.function(&[self.reading().text], &self.step(self.reading(), step));
        Ok(call("merged_replaced", &[self.reading(), changes, read]))
    }
}
