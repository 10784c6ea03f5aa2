//! Checks calls: which function is called, and the body of one that the formula defines.

use super::checker::{Bindings, Checker, InstanceKey};
use crate::base::limits::MAX_NESTING;
use crate::base::wording::{counted, joined};
use crate::formula::builtins::{self, Builtin};
use crate::formula::checked::{Instance, Node, NodeKind};
use crate::formula::syntax::{Body, Call, Expr, Name, Span};
use crate::formula::types::{Function, Type};

impl Checker<'_> {
    /// `arguments` are checked already. For a pipeline's stage they start with the value that is piped in.
    pub(super) fn call_by_name(&mut self, call: &Call, arguments: Vec<Node>) -> Node {
        let function = self.name(&call.name);
        let mut node = self.call_value(function, arguments, call.span);
        if let NodeKind::Round { name, .. } = &mut node.kind {
            *name = Some(call.name.span);
        }
        node
    }

    /// If the value may be any of several functions, a call of each is checked.
    pub(super) fn call_value(&mut self, value: Node, arguments: Vec<Node>, span: Span) -> Node {
        if let NodeKind::Function(function) = value.kind {
            return self.call(function, arguments, span);
        }
        let Type::Function(candidates) = self.type_of(&value) else {
            return self.not_a_function(&value);
        };
        let mut bindings = Bindings::default();
        let arguments = self.share_all(arguments, &mut bindings);
        let calls =
            candidates.iter().map(|candidate| self.call(*candidate, arguments.clone(), span)).collect();
        let (mut operands, ty) = self.with_common_type(calls);
        operands.insert(0, value);
        bindings.around(Node::new(NodeKind::Dispatch(candidates.to_vec()), operands, ty, span))
    }

    fn not_a_function(&mut self, node: &Node) -> Node {
        if self.may_be_anything(node) {
            return self.invalid(node.span);
        }
        if let Some((builtin, span)) = self.builtin_taken_for_input(node) {
            let message = format!("`{}` cannot be passed or stored as a function", builtin.name);
            return self.report_with_help(span, message, builtin.help_for_passing());
        }
        let name = self.formula.snippet(node.span);
        let help = match builtins::find(&name) {
            Some(_) => {
                "something of yours has the same name as the built-in function, and hides it; rename yours"
                    .to_owned()
            }
            None => format!(
                "to multiply, write {name} * (...); to work out a step with another input, write {name}(input = value)"
            ),
        };
        self.report_with_help(node.span, format!("`{name}` is not a function"), help)
    }

    /// With no config, a built-in that cannot be passed, such as `random`, is taken for an input where it is used as a
    /// value. If the node's value comes from such an input, this returns the built-in and where it is first named.
    fn builtin_taken_for_input(&self, node: &Node) -> Option<(&'static Builtin, Span)> {
        // An input whose type is still open shares that type only with its own copies.
        let open_type @ Type::Open(_) = self.type_of(node) else { return None };
        self.names.inputs.iter().zip(&self.input_types).find_map(|((name, span), ty)| {
            let builtin = builtins::find(name).filter(|builtin| !builtin.can_be_passed())?;
            (ty.as_ref() == Some(&open_type)).then_some((builtin, *span))
        })
    }

    fn call(&mut self, function: Function, arguments: Vec<Node>, span: Span) -> Node {
        match function {
            Function::Defined(definition) => self.call_defined(definition, arguments, span),
            Function::Builtin(builtin) => self.call_builtin(builtin, arguments, span),
        }
    }

    pub(super) fn call_defined(&mut self, definition: usize, arguments: Vec<Node>, span: Span) -> Node {
        let function = &self.formula.definitions[definition];
        let name = &function.name.text;
        let Body::Function(parameters, body) = &function.body else { return self.invalid(span) };
        if parameters.len() != arguments.len() {
            let takes = counted(parameters.len(), "argument");
            let message = format!("`{name}` takes {takes}, but is given {}", arguments.len());
            let parameters = joined(parameters.iter().map(|parameter| &parameter.text), ", ");
            return self.report_with_help(span, message, format!("it is defined as {name}({parameters})"));
        }
        // `resolve` cannot see the circle that comes of passing a function to itself.
        if self.calls_in_progress[definition] > MAX_NESTING {
            let message =
                format!("`{name}` ends up calling itself, through a function that is passed as an argument");
            let invalid = self.report_with_help(
                span,
                message,
                "a function cannot call itself; to repeat a calculation, use `fold`",
            );
            self.gave_up = true;
            return invalid;
        }
        let argument_types = arguments.iter().map(|argument| self.type_of(argument)).collect();
        let key = InstanceKey { definition, argument_types };
        let instance = match self.reusable_instances.get(&key) {
            Some(instance) => *instance,
            None => self.instantiate(key, parameters, body),
        };
        Node::new(NodeKind::Call(instance), arguments, self.instances[instance].body.ty.clone(), span)
    }

    /// Checks a function's body for these argument types, and returns the index of the new instance.
    fn instantiate(&mut self, key: InstanceKey, parameter_names: &[Name], body: &Expr) -> usize {
        let callers_locals = std::mem::take(&mut self.locals);
        let mut parameters = Vec::new();
        for (name, ty) in parameter_names.iter().zip(&key.argument_types) {
            parameters.push((self.named_variable(name, ty.clone()), ty.clone()));
        }
        self.calls_in_progress[key.definition] += 1;
        let body = self.expr(body);
        self.calls_in_progress[key.definition] -= 1;
        self.locals = callers_locals;

        let instance = self.instances.len();
        // If the result's type is still open, each call may settle it in its own way.
        let is_reusable = self.open_types.is_fully_known(&body.ty);
        self.instances.push(Instance { definition: key.definition, parameters, body });
        if is_reusable {
            self.reusable_instances.insert(key, instance);
        }
        instance
    }
}
