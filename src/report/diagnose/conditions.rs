//! A condition that sets the misses apart, written much as a formula would write it.

use crate::phrases::features;
use engine::base::wording::joined;
use engine::schema::Cell;
use research::diagnose::{Predicate, Test, Topic};

/// `STR >= 120 and not crit`
pub fn in_words(condition: &Predicate) -> String {
    match condition {
        Predicate::Simple(Topic::Reaches(feature), Test::Is(Cell::Bool(false))) => {
            format!("the formula does not use {}", features::in_words(feature))
        }
        Predicate::Simple(topic, test) => tested(&topic_name(topic), test),
        Predicate::And(parts) => joined(parts.iter().map(in_words), " and "),
        Predicate::Or(parts) => joined(parts.iter().map(in_words), " or "),
    }
}

fn topic_name(topic: &Topic) -> String {
    match topic {
        Topic::Input(name) | Topic::Step(name) => name.clone(),
        Topic::Difference(first, second) => format!("{first} - {second}"),
        Topic::Item { list, field: None } => format!("an item of {list}"),
        Topic::Item { list, field: Some(field) } => format!("some {list}.{field}"),
        Topic::Argument { function, parameter } => format!("{parameter} in {function}()"),
        Topic::Reaches(feature) => format!("the formula uses {}", features::in_words(feature)),
        Topic::Tie(rounding) => format!("{rounding}() rounds an exact half"),
    }
}

fn tested(name: &str, test: &Test) -> String {
    match test {
        Test::Is(Cell::Blank | Cell::Bool(true)) => name.to_owned(),
        Test::Is(Cell::Bool(false)) => format!("not {name}"),
        Test::Is(Cell::Text(text)) => format!("{name} == \"{text}\""),
        Test::Is(value) => format!("{name} == {}", value.brief()),
        Test::AtMost(most) => format!("{name} <= {}", most.brief()),
        Test::AtLeast(least) => format!("{name} >= {}", least.brief()),
        Test::HasFraction => format!("{name} has a fraction"),
        Test::Remainder { modulus, rest, is_equal } => {
            let operator = if *is_equal { "==" } else { "!=" };
            format!("{name} % {modulus} {operator} {rest}")
        }
    }
}
