//! What `explain` prints.

use super::json::{self, Node};
use super::terminal::{BAD, BOLD, Card, DIM, DOUBTFUL, PLAIN, Screen};
use super::{phrases, table};
use engine::base::wording::joined;
use engine::formula::{EventKind, Program};
use engine::schema::Cell;
use research::explain::Explanation;
use std::io;

/// A long fold would otherwise fill the terminal's memory.
const LINES: usize = 2000;
const DEEPEST_INDENT: usize = 30;

fn shown(value: &Result<Cell, String>) -> String {
    value.as_ref().map_or("no answer".to_owned(), written)
}

fn written(cell: &Cell) -> String {
    match cell {
        Cell::Record(fields) => format!(
            "{{{}}}",
            joined(fields.iter().map(|(name, own)| format!("{name} = {}", written(own))), ", ")
        ),
        other => other.brief(),
    }
}

fn row_cells(program: &Program, table: usize, row: usize) -> Vec<(String, Cell)> {
    let bound = &program.tree.tables[table];
    let columns = bound
        .table
        .heading
        .names
        .iter()
        .enumerate()
        .filter(|(column, name)| !bound.key_columns.contains(column) && !name.trim().is_empty());
    columns
        .map(|(column, name)| (name.trim().to_owned(), Cell::Text(bound.table.text(row, column).into())))
        .collect()
}

/// None for what is plain from the lines around it.
fn sentence(program: &Program, kind: &EventKind) -> Option<String> {
    Some(match kind {
        EventKind::Step { name, value: Err(cause) } => format!("{name} has no answer: {cause}"),
        EventKind::Step { name, value } => format!("{name} = {}", shown(value)),
        EventKind::Call { name, arguments, replaces, value } => {
            let arguments = arguments.iter().map(|(parameter, value)| {
                if *replaces { format!("{parameter} = {}", shown(value)) } else { shown(value) }
            });
            format!("{name}({}) = {}", joined(arguments, ", "), shown(value))
        }
        EventKind::Rounding { name, before, after } => {
            format!("{name}: {} -> {}", shown(before), shown(after))
        }
        EventKind::Row { table, row } => {
            let cells =
                row_cells(program, *table, *row).into_iter().map(|(name, cell)| format!("{name} {cell}"));
            format!("row {}: {}", program.tree.tables[*table].row_name(*row), joined(cells, ", "))
        }
        EventKind::Draw { span, value } => {
            format!("{} drew {}", program.formula().snippet(*span), shown(value))
        }
        EventKind::Branch(_) => return None,
    })
}

fn program_of(explanation: &Explanation) -> Option<&Program> {
    Some(explanation.traced.as_ref()?.program())
}

pub fn steps(screen: &mut Screen, explanation: &Explanation) -> io::Result<()> {
    screen.heading(&explanation.version)?;
    let Some(program) = program_of(explanation) else {
        return screen.text(DIM, 2, "This version is no formula, so its steps cannot be shown.");
    };
    for (index, event) in explanation
        .events
        .iter()
        .enumerate()
        .filter(|(index, _)| *index < LINES || explanation.parts_at == Some(*index))
    {
        let Some(sentence) = sentence(program, &event.kind) else { continue };
        let indent = (2 + 2 * event.depth).min(DEEPEST_INDENT);
        match &event.kind {
            _ if explanation.parts_at == Some(index) => {
                screen.text(DOUBTFUL.bold(), indent, &format!("{sentence}   <- first difference"))
            }
            EventKind::Step { value: Err(_), .. } => screen.text(BAD, indent, &sentence),
            _ => screen.text(if event.depth == 0 { BOLD } else { PLAIN }, indent, &sentence),
        }?;
    }
    if explanation.events.len() > LINES {
        screen.text(DIM, 2, "… and more; --format json has them all")?;
    }
    Ok(())
}

/// Where the versions part, in a sentence for each.
pub fn partings(screen: &mut Screen, explanations: &[Explanation]) -> io::Result<()> {
    let Some((first, others)) = explanations.split_first().filter(|(first, _)| first.traced.is_some()) else {
        return Ok(());
    };
    for other in others.iter().filter(|other| other.traced.is_some()) {
        screen.gap()?;
        let name = |index: usize| match &other.events[index].kind {
            EventKind::Step { name, .. } | EventKind::Call { name, .. } => name.as_str(),
            _ => "",
        };
        screen.say(&match other.parts_at {
            None => format!("{} and {} agree at every step that they share.", first.version, other.version),
            Some(index) => {
                let step =
                    (0..=index).rfind(|index| other.events[*index].depth == 0).filter(|step| *step != index);
                format!(
                    "{} and {} first part at `{}`{}.",
                    first.version,
                    other.version,
                    name(index),
                    step.map(|step| format!(", in the step `{}`", name(step))).unwrap_or_default()
                )
            }
        })?;
    }
    Ok(())
}

pub fn table(screen: &mut Screen, explanations: &[Explanation]) -> io::Result<()> {
    if let Some(listed) = explanations.iter().find_map(|explanation| explanation.listed.as_ref()) {
        screen.gap()?;
        screen.line(BOLD, &phrases::titled(listed))?;
        screen.text(PLAIN, 2, &phrases::assignments(listed.telling_inputs()))?;
    }
    for explanation in explanations {
        steps(screen, explanation)?;
        if let Some(listed) = &explanation.listed {
            screen.gap()?;
            screen.cards(
                &table::VALUE_HEADERS,
                &[Card { title: String::new(), ..table::reading_card(listed, true) }],
            )?;
        }
    }
    partings(screen, explanations)
}

pub fn to_json<'a>(explanation: &Explanation) -> Node<'a> {
    let value = |value: &Result<Cell, String>| Node::Cell(value.clone().unwrap_or(Cell::Blank));
    let with_value = |node: Node<'a>, own: &Result<Cell, String>| {
        node.node("value", value(own)).maybe("error", own.as_ref().err())
    };
    let events = program_of(explanation)
        .into_iter()
        .flat_map(|program| explanation.events.iter().enumerate().map(move |event| (program, event)));
    let steps = Node::list(events, |(program, (index, event))| {
        let node = |kind: &str, name: &str| {
            Node::object().with("kind", kind).with("name", name).with("depth", event.depth)
        };
        let node = match &event.kind {
            EventKind::Step { name, value } => with_value(node("step", name), value),
            EventKind::Call { name, arguments, value: own, .. } => with_value(
                node("call", name).node(
                    "arguments",
                    Node::Object(arguments.iter().map(|(name, own)| (name.clone(), value(own))).collect()),
                ),
                own,
            ),
            EventKind::Rounding { name, before, after } => {
                with_value(node("rounding", name).node("before", value(before)), after)
            }
            EventKind::Row { table, row } => node("row", &program.tree.tables[*table].row_name(*row))
                .node("cells", Node::cells(&row_cells(program, *table, *row))),
            EventKind::Draw { span, value } => {
                with_value(node("draw", &program.formula().snippet(*span)), value)
            }
            EventKind::Branch(span) => node("branch", &program.formula().snippet(*span)),
        };
        node.maybe("first_difference", (explanation.parts_at == Some(index)).then_some(true))
    });
    Node::object()
        .with("version", &explanation.version)
        .maybe_node("reading", explanation.listed.as_ref().map(json::reading))
        .node("steps", steps)
}
