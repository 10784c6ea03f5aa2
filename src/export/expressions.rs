//! A formula's expressions as calls to the JavaScript runtime.

use crate::base::escape::script_json;
use crate::base::wording::joined;
use crate::formula::builtins;
use crate::formula::syntax::{Body, Call, Expr, ExprKind, Operator, Relation};
use crate::formula::{Program, deeper};
use crate::number::Number;

/// A longer chain of operators is written as a list, since a deep nest of calls overflows a JavaScript parser.
const NESTED_OPERATORS: usize = 20;
const LINE: usize = 80;

const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do enum eval \
    export extends finally function implements import input instanceof interface let new null package private \
    protected public return static steps super switch this throw try typeof undefined var void while with yield";

/// No formula's name has a `$`, so adding one makes no clash.
pub(super) fn identifier(name: &str) -> String {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || matches!(c, 'À'..='ʯ' | 'Α'..='ω' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿐' | '가'..='힣')
    };
    let name: String = name
        .chars()
        .map(|c| if is_safe(c) { c.to_string() } else { format!("${:x}$", u32::from(c)) })
        .collect();
    if RESERVED.split_whitespace().any(|word| word == name) { name + "$" } else { name }
}

pub(super) fn text(text: &str) -> String {
    script_json(&text)
}

pub(super) fn number(number: &Number) -> String {
    let written = number.to_string();
    // Only these come back unchanged from a JavaScript number.
    if written.len() <= 15 && !written.contains('/') {
        format!("$.n({written})")
    } else {
        format!("$.n(\"{written}\")")
    }
}

/// `head(parts)`, on one line where that fits.
fn call(head: &str, parts: Vec<String>, depth: usize) -> String {
    let line = parts.join(", ");
    if line.len() + 2 * depth <= LINE && !line.contains('\n') || parts.len() == 1 {
        return format!("{head}({line})");
    }
    let indent = "  ".repeat(depth.min(20));
    format!(
        "{head}(\n{}{indent})",
        parts.iter().map(|part| format!("{indent}  {part},\n")).collect::<String>()
    )
}

fn operator_name(operator: Operator) -> &'static str {
    ["$.add", "$.sub", "$.mul", "$.div", "$.floorDiv", "$.mod", "$.pow", "$.min", "$.max"][operator as usize]
}

fn relation_name(relation: Relation) -> &'static str {
    match relation {
        Relation::In => "$.in",
        Relation::NotIn => "$.notIn",
        Relation::Is(comparison) => ["$.eq", "$.ne", "$.lt", "$.le", "$.gt", "$.ge"][comparison as usize],
    }
}

pub(super) struct Writer<'a> {
    program: &'a Program,
    pub locals: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, locals: Vec::new() }
    }

    fn name(&self, name: &str, may_be_input: bool) -> String {
        let is_input = may_be_input
            && self
                .program
                .schema
                .inputs
                .iter()
                .chain(&self.program.formula.idle_inputs)
                .any(|input| input.name == name);
        match self.program.formula.definitions.get(name).map(|definition| &definition.body) {
            _ if self.locals.contains(&name) => identifier(name),
            Some(Body::Step(_) | Body::Param { .. }) => identifier(name) + "()",
            Some(_) => identifier(name),
            None if !is_input && builtins::find(name).is_some() => format!("$.{name}"),
            None if identifier(name) == name => format!("input.{name}"),
            None => format!("input[{}]", text(name)),
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, depth: usize) -> Vec<String> {
        exprs.into_iter().map(|expr| self.expr(expr, depth + 1)).collect()
    }

    fn later(&mut self, expr: &'a Expr, depth: usize) -> String {
        format!("() => {}", self.expr(expr, depth + 1))
    }

    fn call(&mut self, own: &'a Call, piped: Option<&str>, depth: usize) -> String {
        let (name, callee) = (own.name.text.as_str(), self.name(&own.name.text, false));
        let arguments = piped.map(String::from).into_iter().chain(self.all(&own.arguments, depth));
        // A function held in a step or an argument may itself have no answer.
        if callee.ends_with("()") || self.locals.contains(&name) {
            return call("$.call", [callee].into_iter().chain(arguments).collect(), depth);
        }
        call(&callee, arguments.collect(), depth)
    }

    pub fn expr(&mut self, expr: &'a Expr, depth: usize) -> String {
        deeper(|| self.write(expr, depth))
    }

    fn write(&mut self, expr: &'a Expr, depth: usize) -> String {
        let plainly = |writer: &mut Self, head: &str| call(head, writer.all(expr.children(), depth), depth);
        let lazily = |writer: &mut Self, head: &str| {
            call(head, expr.children().into_iter().map(|child| writer.later(child, depth)).collect(), depth)
        };
        match &expr.kind {
            ExprKind::Number(own) => number(own),
            ExprKind::Text(own) => text(own),
            ExprKind::Bool(flag) => flag.to_string(),
            ExprKind::Name(name) => self.name(name, true),
            ExprKind::List(items) => format!("[{}]", self.all(items, depth).join(", ")),
            ExprKind::Range { .. } => plainly(self, "$.range"),
            ExprKind::Negate(_) => plainly(self, "$.neg"),
            ExprKind::Not(_) => plainly(self, "$.not"),
            ExprKind::And(_) => lazily(self, "$.and"),
            ExprKind::Or(_) => lazily(self, "$.or"),
            ExprKind::If(..) => lazily(self, "$.if"),
            ExprKind::Each(each) => {
                let list = self.expr(&each.list, depth + 1);
                self.locals.push(&each.variable.text);
                let bodies = self
                    .all([&each.item].into_iter().chain(&each.filter), depth)
                    .into_iter()
                    .map(|body| format!("({}) => {body}", identifier(&each.variable.text)));
                self.locals.pop();
                call("$.each", [list].into_iter().chain(bodies).collect(), depth)
            }
            ExprKind::Arithmetic(first, rest) if rest.len() <= NESTED_OPERATORS => {
                let first = self.expr(first, depth + rest.len());
                let join = |so_far, (index, (operator, operand)): (usize, &'a (Operator, Expr))| {
                    let depth = depth + rest.len() - 1 - index;
                    call(operator_name(*operator), vec![so_far, self.expr(operand, depth + 1)], depth)
                };
                rest.iter().enumerate().fold(first, join)
            }
            ExprKind::Arithmetic(first, rest) => {
                let first = self.expr(first, depth + 1);
                let stages = rest.iter().map(|(operator, operand)| {
                    format!("($x) => {}($x, {})", operator_name(*operator), self.expr(operand, depth + 1))
                });
                format!("$.pipe({first}, ...[{}])", joined(stages, ", "))
            }
            ExprKind::Power(base, exponents) => {
                let signed =
                    |negated: bool, power: String| if negated { format!("$.neg({power})") } else { power };
                let terms = [(false, &**base)]
                    .into_iter()
                    .chain(exponents.iter().map(|(negated, term)| (*negated, term)));
                let terms: Vec<(bool, String)> =
                    terms.map(|(negated, term)| (negated, self.expr(term, depth + 1))).collect();
                let raise = |exponent: Option<String>, (negated, term): (bool, String)| {
                    Some(signed(
                        negated,
                        exponent.map_or(term.clone(), |exponent| format!("$.pow({term}, {exponent})")),
                    ))
                };
                terms.into_iter().rev().fold(None, raise).unwrap_or_default()
            }
            ExprKind::Compare(_, rest) if rest.len() == 1 => plainly(self, relation_name(rest[0].0)),
            ExprKind::Compare(_, rest) => {
                let links = rest.iter().enumerate().map(|(at, (relation, _))| {
                    format!("() => {}($x[{at}], $x[{}])", relation_name(*relation), at + 1)
                });
                format!(
                    "$.pipe([{}], ($x) => {})",
                    self.all(expr.children(), depth).join(", "),
                    call("$.and", links.collect(), depth)
                )
            }
            ExprKind::Match(subject, arms) => {
                let subject = self.expr(subject, depth + 1);
                let arms = arms.iter().map(|arm| {
                    let patterns =
                        joined(arm.patterns.iter().map(|pattern| self.later(pattern, depth)), ", ");
                    format!(
                        "[{}, {}]",
                        if patterns.is_empty() { "null".to_owned() } else { format!("[{patterns}]") },
                        self.later(&arm.value, depth)
                    )
                });
                call("$.match", [subject].into_iter().chain(arms).collect(), depth)
            }
            ExprKind::Pipeline(first, stages) => {
                let first = self.expr(first, depth + 1);
                call(
                    "$.pipe",
                    [first]
                        .into_iter()
                        .chain(
                            stages
                                .iter()
                                .map(|stage| format!("($x) => {}", self.call(stage, Some("$x"), depth + 1))),
                        )
                        .collect(),
                    depth,
                )
            }
            ExprKind::Call(own) => self.call(own, None, depth),
            ExprKind::Replace(step, replaced) => {
                let replaced = replaced
                    .iter()
                    .map(|(name, value)| format!("[{}]: {}", text(&name.text), self.expr(value, depth + 1)));
                format!("steps({{ ...input, {} }})[{}]()", joined(replaced, ", "), text(&step.text))
            }
            ExprKind::Row(table, keys) => call(
                "$.row",
                [self.name(&table.text, false)].into_iter().chain(self.all(keys, depth)).collect(),
                depth,
            ),
            ExprKind::Field(owner, name) => {
                format!("$.field({}, {})", self.expr(owner, depth), text(&name.text))
            }
        }
    }
}
