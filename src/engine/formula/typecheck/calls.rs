//! Checking calls and pipelines.

use super::checker::{Bindings, Checker};
use crate::base::limits::NESTING;
use crate::base::wording::{counted, joined};
use crate::formula::builtins::{self, Action, Afresh, Builtin, Law};
use crate::formula::checked::{Instance, Node, NodeKind};
use crate::formula::syntax::{Body, Call, Expr, Name, Operator, Span};
use crate::formula::types::{Function, Type};

impl Checker<'_> {
    pub(super) fn call_named(&mut self, call: &Call, arguments: Vec<Node>) -> Node {
        let function = self.name(&call.name);
        let mut node = self.call_value(function, arguments, call.span);
        if let NodeKind::Round { name, .. } = &mut node.kind {
            *name = Some(call.name.span);
        }
        node
    }

    fn call_value(&mut self, function: Node, arguments: Vec<Node>, span: Span) -> Node {
        if let NodeKind::Function(known) = function.kind {
            return self.call(known, arguments, span);
        }
        let Type::Function(candidates) = self.type_of(&function) else {
            return self.not_a_function(&function);
        };
        let mut bindings = Bindings::default();
        let arguments: Vec<Node> =
            arguments.into_iter().map(|node| self.share(node, &mut bindings)).collect();
        let calls =
            candidates.iter().map(|candidate| self.call(*candidate, arguments.clone(), span)).collect();
        let (mut operands, ty) = self.of_one_type(calls);
        operands.insert(0, function);
        bindings.around(Node::new(NodeKind::Dispatch(candidates.to_vec()), operands, ty, span))
    }

    fn not_a_function(&mut self, node: &Node) -> Node {
        if self.may_be_anything(node) {
            return self.invalid(node.span);
        }
        let name = self.formula.snippet(node.span);
        let help = match builtins::find(&name) {
            Some(builtin) if !builtin.can_be_passed() && matches!(node.kind, NodeKind::Input(_)) => {
                format!("the built-in `{name}` cannot be passed; pass a function of your own that calls it")
            }
            Some(_) => "your own name hides the built-in function; rename it".to_owned(),
            None => format!(
                "to multiply, write {name} * (...); to replace a step's inputs, {name}(input = value)"
            ),
        };
        self.complain(node.span, format!("`{name}` is not a function"), Some(help))
    }

    fn call(&mut self, function: Function, arguments: Vec<Node>, span: Span) -> Node {
        match function {
            Function::Defined(index) => self.call_defined(index, arguments, span),
            Function::Builtin(builtin) => self.call_builtin(builtin, arguments, span),
        }
    }

    pub(super) fn call_defined(&mut self, index: usize, arguments: Vec<Node>, span: Span) -> Node {
        let definition = &self.formula.definitions[index];
        let (name, Body::Function(parameters, body)) = (&definition.name.text, &definition.body) else {
            return self.invalid(span);
        };
        if parameters.len() != arguments.len() {
            let takes = counted(parameters.len(), "argument");
            let help = format!("it is {name}({})", joined(parameters.iter().map(|own| &own.text), ", "));
            return self.complain(
                span,
                format!("`{name}` takes {takes}, and is given {}", arguments.len()),
                Some(help),
            );
        }
        // Names show no circle where a function is handed to itself.
        if self.open_calls[index] > NESTING {
            let help = Some("there is no recursion".into());
            let invalid = self.complain(span, format!("`{name}` calls itself through an argument"), help);
            self.gave_up = true;
            return invalid;
        }
        let key = (index, arguments.iter().map(|argument| self.type_of(argument)).collect());
        let instance = match self.known_instances.get(&key) {
            Some(instance) => *instance,
            None => self.instantiate(key, parameters, body),
        };
        Node::new(NodeKind::Call(instance), arguments, self.instances[instance].body.ty.clone(), span)
    }

    fn instantiate(&mut self, key: (usize, Vec<Type>), names: &[Name], body: &Expr) -> usize {
        let (definition, types) = &key;
        let outer_locals = std::mem::take(&mut self.locals);
        let parameters = names
            .iter()
            .zip(types)
            .map(|(name, ty)| (self.introduce(name, ty.clone()), ty.clone()))
            .collect();
        self.open_calls[*definition] += 1;
        let body = self.expr(body);
        self.open_calls[*definition] -= 1;
        self.locals = outer_locals;

        let (instance, is_reusable) = (self.instances.len(), self.open_types.is_closed(&body.ty));
        self.instances.push(Instance { definition: *definition, parameters, body });
        if is_reusable {
            self.known_instances.insert(key, instance);
        }
        instance
    }

    fn on_numbers(&mut self, kind: NodeKind, arguments: Vec<Node>, span: Span) -> Node {
        let operands = arguments.into_iter().map(|node| self.convert(node, &Type::Number)).collect();
        Node::new(kind, operands, Type::Number, span)
    }

    fn call_builtin(&mut self, builtin: &'static Builtin, mut arguments: Vec<Node>, span: Span) -> Node {
        if !builtin.arity().contains(&arguments.len()) {
            let message = format!("`{}` cannot take {}", builtin.name, counted(arguments.len(), "argument"));
            return self.complain(span, message, Some(format!("it is {}", builtin.usage())));
        }
        match builtin.action {
            Action::Round(rounding) => {
                self.on_numbers(NodeKind::Round { function: builtin, rounding, name: None }, arguments, span)
            }
            Action::Unary(unary) => self.on_numbers(NodeKind::Unary(unary), arguments, span),
            Action::Pair(pair) => self.on_numbers(NodeKind::Pair(pair), arguments, span),
            Action::Pi => Node::leaf(NodeKind::Pi, Type::Number, span),
            Action::Clamp => {
                self.on_numbers(NodeKind::Arithmetic(vec![Operator::Max, Operator::Min]), arguments, span)
            }
            Action::Reduce(operator) if arguments.len() > 1 => {
                self.on_numbers(NodeKind::Arithmetic(vec![operator; arguments.len() - 1]), arguments, span)
            }
            Action::Reduce(operator) => {
                let list = self.convert(arguments.remove(0), &Type::list_of(Type::Number));
                Node::new(NodeKind::Reduce(operator), vec![list], Type::Number, span)
            }
            Action::Count => {
                Node::new(NodeKind::Count, vec![self.items(arguments.remove(0), None).0], Type::Number, span)
            }
            Action::Draw(law) => self.draw(law, arguments, span),
            Action::Afresh(afresh) => self.afresh(afresh, arguments.remove(0), span),
            Action::Given => self.given(arguments.remove(0), span),
            Action::Has => self.has(arguments.remove(0), arguments, span),
            Action::Fold => self.fold(arguments, span),
            Action::LookBack(_) => self.complain(
                span,
                format!("`{}` cannot be a stage of a pipeline", builtin.name),
                Some(format!("it is {}", builtin.usage())),
            ),
            Action::Sort => {
                let ty = Type::list_of(Type::Number);
                Node::new(NodeKind::Sort, vec![self.convert(arguments.remove(0), &ty)], ty, span)
            }
            Action::Reverse => {
                let (list, item) = self.looped_over(arguments.remove(0));
                Node::new(NodeKind::Reverse, vec![list], Type::list_of(item), span)
            }
            Action::Bracket => self.bracket(arguments.remove(0), arguments.remove(0), span),
            Action::Interpolate => self.interpolate(arguments.remove(0), arguments.remove(0), span),
        }
    }

    fn warn_of_one_value(&mut self, range: &Node) {
        let numbers: Vec<_> = range
            .operands
            .iter()
            .filter_map(|part| if let NodeKind::Number(own) = &part.kind { Some(own) } else { None })
            .collect();
        if let (NodeKind::Range, [low, high, step]) = (&range.kind, &numbers[..])
            && low < high
            && &(*high - *low) < *step
        {
            let problem = self.formula.problem(
                range.span,
                format!("this range holds only {low}, since it counts in steps of {step}"),
            );
            self.problems.push(problem.help("give it a step, as in 0.85..1 step 0.01").warning());
        }
    }

    fn draw(&mut self, law: Law, mut arguments: Vec<Node>, span: Span) -> Node {
        let kind = NodeKind::Draw(law);
        if matches!(law, Law::Random | Law::Any) {
            self.warn_of_one_value(&arguments[0]);
        }
        match law {
            Law::Random if arguments.iter().all(|argument| argument.ty == Type::Number) => self.complain(
                span,
                "`random` draws from a range or a list",
                Some("write random(1..6), or random([1, 1.5])".into()),
            ),
            Law::Successes => self.on_numbers(kind, arguments, span),
            Law::Happens => Node { ty: Type::Bool, ..self.on_numbers(kind, arguments, span) },
            Law::Any | Law::Random if arguments.len() == 1 && arguments[0].ty == Type::Range => {
                Node::new(kind, arguments, Type::Number, span)
            }
            Law::Any | Law::Random => {
                let (list, item) = self.items(arguments.remove(0), None);
                let weights =
                    arguments.pop().map(|weights| self.convert(weights, &Type::list_of(Type::Number)));
                Node::new(kind, [list].into_iter().chain(weights).collect(), item.general(), span)
            }
        }
    }

    fn afresh(&mut self, afresh: Afresh, value: Node, span: Span) -> Node {
        let value = match afresh {
            Afresh::Again => self.plain(value),
            Afresh::Chance => self.convert(value, &Type::Bool),
            Afresh::Mean if matches!(self.type_of(&value), Type::List(_) | Type::Range) => {
                let help = "for the average of a list, write sum(list) / count(list)";
                self.complain(value.span, "`mean` takes a random number, not a list", Some(help.into()))
            }
            Afresh::Mean => self.convert(value, &Type::Number),
        };
        let ty = if afresh == Afresh::Again { value.ty.general() } else { Type::Number };
        Node::new(NodeKind::Afresh(afresh), vec![value], ty, span)
    }

    fn given(&mut self, value: Node, span: Span) -> Node {
        let value = match value.ty {
            Type::Cell { table, column } => {
                value.within(NodeKind::Read, self.tables[table].type_as_written(column))
            }
            _ => self.plain(value),
        };
        Node::new(NodeKind::Given, vec![value], Type::Bool, span)
    }

    fn fold(&mut self, mut arguments: Vec<Node>, span: Span) -> Node {
        let mut bindings = Bindings::default();
        let (list, item_type) = self.looped_over(arguments.remove(2));
        let function = self.share(arguments.remove(1), &mut bindings);
        let start = self.plain(arguments.remove(0));
        let (ty, function_span) = (start.ty.general(), function.span);
        let (so_far, so_far_node) = self.variable(ty.clone(), start.span);
        let (item, item_node) = self.variable(item_type, span);
        let next = self.call_value(function, vec![so_far_node, item_node], function_span);
        let next = self.convert(next, &ty);
        bindings.around(Node::new(NodeKind::Fold { so_far, item }, vec![start, list, next], ty, span))
    }

    pub(super) fn pipeline(&mut self, first: &Expr, stages: &[Call], span: Span) -> Node {
        let (first, mut bindings) = (self.expr(first), Bindings::default());
        // Shared, so that a draw in an argument is one draw wherever `fit` moves its stage.
        let mut calls = Vec::new();
        for stage in stages {
            let arguments = self.all(&stage.arguments);
            calls.push((stage, arguments.into_iter().map(|node| self.share(node, &mut bindings)).collect()));
        }
        let pipeline = self.pipeline_of_numbers(&first, &calls, span);
        bindings.around(pipeline.unwrap_or_else(|| self.piped(first, &calls, span)))
    }

    /// Stages can change places only if each takes a number. So a cell from a column of numbers is read
    /// before the first of them, unless that stage uses it as something else.
    fn pipeline_of_numbers(
        &mut self,
        first: &Node,
        calls: &[(&Call, Vec<Node>)],
        span: Span,
    ) -> Option<Node> {
        let Type::Cell { table, column } = first.ty else { return None };
        if calls.len() < 2 || self.tables[table].type_as_written(column) != Type::Number {
            return None;
        }
        let (problems, instances, gave_up) =
            (std::mem::take(&mut self.problems), self.instances.len(), self.gave_up);
        let pipeline = self.piped(first.clone().within(NodeKind::Read, Type::Number), calls, span);
        let found = std::mem::replace(&mut self.problems, problems);
        if found.any() {
            self.gave_up = gave_up;
            self.instances.truncate(instances);
            self.known_instances.retain(|_, instance| *instance < instances);
            return None;
        }
        self.problems.absorb(found);
        Some(pipeline)
    }

    fn piped(&mut self, first: Node, calls: &[(&Call, Vec<Node>)], span: Span) -> Node {
        let (mut ty, mut before) = (first.ty.clone(), first.span);
        let (mut variables, mut operands) = (Vec::new(), vec![first]);
        for (call, arguments) in calls {
            let (variable, piped) = self.variable(ty, before);
            let stage = self.call_named(call, [&[piped], &arguments[..]].concat());
            (ty, before) = (stage.ty.clone(), call.span);
            variables.push(variable);
            operands.push(Node { span: call.span, ..stage });
        }
        Node::new(NodeKind::Pipeline(variables), operands, ty, span)
    }
}
