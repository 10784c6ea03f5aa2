//! The simplest conditions that separate misses from exact readings.
//!
//! A condition scores by how much better it explains the misses than one rate for all readings (the
//! log of the likelihood ratio), less a price for how many like it were tried.

use crate::formula::{Event, EventKind};
use crate::number::Number;
use crate::research::coverage::reached;
use crate::research::neighbours::Spot;
use crate::schema::{Cell, Schema};
use crate::versions::Contender;
use indexmap::IndexMap;
use std::collections::{BTreeMap, HashSet};

const SHOWN: usize = 6;
/// The best single conditions, which are also tried in pairs.
const PAIRED: usize = 60;
const THRESHOLDS: usize = 200;
/// A name with more different values than this is not tested for each.
const CATEGORIES: usize = 40;

pub(crate) struct Separator {
    pub condition: String,
    /// Misses and exact readings where it holds, and where it does not.
    pub inside: [usize; 2],
    pub outside: [usize; 2],
}

/// Something true of a reading: a name and its value, or with a blank a plain statement.
pub(super) type Observation = (String, Cell);

pub(super) fn observations(traced: &Contender, events: &[Event]) -> Vec<Observation> {
    let Some(compiled) = traced.compiled() else { return Vec::new() };
    let parts = reached(events).into_iter().map(|part| part.describe(&compiled.program));
    let mut all: Vec<Observation> = parts
        .map(|part| (format!("{} {}", if part.is_row { "uses" } else { "takes" }, part.name), Cell::Blank))
        .collect();
    for event in events {
        match &event.kind {
            EventKind::Step { name, value: Ok(value) } if event.depth == 0 => {
                all.push((name.clone(), value.clone()))
            }
            EventKind::Call { name, arguments, replaces: false, .. } => {
                all.extend(arguments.iter().filter_map(|(parameter, value)| {
                    Some((format!("{parameter} in {name}()"), value.clone().ok()?))
                }));
            }
            EventKind::Rounding { name, before: Ok(Cell::Number(before)), .. }
                if before.parts().is_some_and(|(_, bottom)| bottom == 2) =>
            {
                all.push((format!("{name}() meets a tie"), Cell::Blank));
            }
            _ => {}
        }
    }
    all.retain(|(_, value)| !matches!(value, Cell::List(_) | Cell::Record(_)));
    all
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits(Vec<u64>);

impl Bits {
    fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = vec![0; size.div_ceil(64)];
        members.into_iter().for_each(|member| words[member / 64] |= 1 << (member % 64));
        Self(words)
    }

    fn with(&self, other: &Self, join: fn(u64, u64) -> u64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| join(*a, *b)).collect())
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

#[derive(Clone)]
struct Condition {
    text: String,
    holds: Bits,
    price: f64,
}

/// The conditions on one name. `values` holds each value with the readings that have it.
fn conditions_on(name: &str, values: &BTreeMap<Cell, Vec<usize>>, size: usize, price: f64) -> Vec<Condition> {
    let mut all = Vec::new();
    let mut add =
        |text: String, holds: Bits, extra: f64| all.push(Condition { text, holds, price: price + extra });
    let numbers: Vec<(&Number, &Vec<usize>)> = values
        .iter()
        .filter_map(|(cell, readings)| if let Cell::Number(n) = cell { Some((n, readings)) } else { None })
        .collect();
    for (value, readings) in values.iter().filter(|_| values.len() <= CATEGORIES || numbers.is_empty()) {
        let (text, extra) = match value {
            Cell::Blank => (name.to_owned(), 0.0),
            Cell::Bool(flag) => (format!("{}{name}", if *flag { "" } else { "not " }), 0.0),
            Cell::Text(text) => (format!("{name} == \"{text}\""), 0.1),
            other => (format!("{name} == {}", other.brief()), 1.0 + (values.len() as f64).ln()),
        };
        add(text, Bits::of(size, readings.iter().copied()), extra);
    }
    let extra = 0.5 + (numbers.len() as f64).ln();
    let stride = numbers.len().div_ceil(THRESHOLDS).max(1);
    for (relation, ordered) in [("<=", numbers.clone()), (">=", numbers.iter().rev().copied().collect())] {
        let mut holds = Bits::of(size, []);
        for chunk in ordered.chunks(stride) {
            holds = holds
                .with(&Bits::of(size, chunk.iter().flat_map(|(_, readings)| *readings).copied()), |a, b| {
                    a | b
                });
            add(format!("{name} {relation} {}", chunk[chunk.len() - 1].0.brief()), holds.clone(), extra);
        }
    }
    let among = |test: &dyn Fn(&Number) -> bool| {
        Bits::of(
            size,
            numbers.iter().filter(|(number, _)| test(number)).flat_map(|(_, readings)| *readings).copied(),
        )
    };
    if numbers.iter().any(|(number, _)| !number.is_whole()) {
        add(format!("{name} has a fraction"), among(&|number| !number.is_whole()), 1.0);
    } else if numbers.len() > 5 {
        for (modulus, rest) in (2..=5).flat_map(|modulus| (0..modulus).map(move |rest| (modulus, rest))) {
            let has_rest = |number: &Number| number.remainder(&modulus.into()) == Some(rest.into());
            add(format!("{name} % {modulus} == {rest}"), among(&has_rest), 3.0);
            add(format!("{name} % {modulus} != {rest}"), among(&|number| !has_rest(number)), 3.2);
        }
    }
    all
}

fn log_likelihood([misses, exact]: [usize; 2]) -> f64 {
    let part = |count: usize| {
        if count == 0 { 0.0 } else { count as f64 * (count as f64 / (misses + exact) as f64).ln() }
    };
    part(misses) + part(exact)
}

/// The readings that are being explained.
struct Field {
    misses: Bits,
    exact: Bits,
}

impl Field {
    fn split(&self, holds: &Bits) -> ([usize; 2], [usize; 2]) {
        let inside = [&self.misses, &self.exact].map(|side| side.with(holds, |a, b| a & b).count());
        (inside, [self.misses.count() - inside[0], self.exact.count() - inside[1]])
    }

    fn score(&self, condition: &Condition) -> f64 {
        let (inside, outside) = self.split(&condition.holds);
        let gain = log_likelihood(inside) + log_likelihood(outside)
            - log_likelihood([inside[0] + outside[0], inside[1] + outside[1]]);
        // One miss alone can be singled out in a hundred ways, and says nothing of the formula.
        if inside[0] >= 2 && inside[0] * outside[1] > outside[0] * inside[1] {
            gain - condition.price
        } else {
            f64::MIN
        }
    }

    fn ranked(&self, conditions: impl Iterator<Item = Condition>, least: f64) -> Vec<(f64, Condition)> {
        let mut ranked: Vec<(f64, Condition)> =
            conditions.map(|own| (self.score(&own), own)).filter(|(score, _)| *score > least).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut known = HashSet::new();
        ranked.retain(|(_, own)| known.insert(own.holds.clone()));
        ranked
    }
}

pub(super) fn separators(
    schema: &Schema,
    inputs: &[Vec<Cell>],
    traced: Vec<Vec<Observation>>,
    is_miss: &[bool],
) -> Vec<Separator> {
    let size = inputs.len();
    let mut named: IndexMap<String, (f64, BTreeMap<Cell, Vec<usize>>)> = IndexMap::new();
    let mut note = |name: String, value: Cell, reading, price| {
        named.entry(name).or_insert((price, BTreeMap::new())).1.entry(value).or_default().push(reading)
    };
    for (reading, cells) in inputs.iter().enumerate() {
        for spot in Spot::all(cells).into_iter().filter(|spot| !spot.get(cells).is_empty()) {
            let input = &schema.inputs[spot.input].name;
            let name = spot.item.map_or(input.clone(), |(_, field)| {
                field.map_or(format!("an item of {input}"), |_| {
                    format!("some {input}.{}", spot.field(schema).name)
                })
            });
            note(name, spot.get(cells).clone(), reading, 0.0);
        }
    }
    for (reading, observations) in traced.into_iter().enumerate() {
        for (name, value) in observations {
            let price =
                if value == Cell::Blank { 0.05 + 0.1 * f64::from(name.starts_with("takes")) } else { 0.4 };
            note(name, value, reading, price);
        }
    }
    let field = Field {
        misses: Bits::of(size, (0..size).filter(|own| is_miss[*own])),
        exact: Bits::of(size, (0..size).filter(|own| !is_miss[*own])),
    };
    // Of one name's many thresholds, the best in each direction are enough.
    let best_of = |(name, (price, values)): (&String, &(f64, BTreeMap<Cell, Vec<usize>>))| {
        let mut directions = HashSet::new();
        let ranked = field
            .ranked(conditions_on(name, values, size, *price).into_iter(), -10.0)
            .into_iter()
            .map(|(_, own)| own);
        ranked
            .filter(|own| {
                [" <= ", " >= "]
                    .into_iter()
                    .find(|mark| own.text.contains(mark))
                    .is_none_or(|mark| directions.insert(mark))
            })
            .collect::<Vec<_>>()
    };
    let singles = field.ranked(named.iter().flat_map(best_of), -10.0);
    let top = &singles[..singles.len().min(PAIRED)];
    let pairs = top
        .iter()
        .enumerate()
        .flat_map(|(index, first)| top[index + 1..].iter().map(move |second| (first, second)));
    type Join = fn(u64, u64) -> u64;
    let joins: [(&str, Join); 2] = [("and", |a, b| a & b), ("or", |a, b| a | b)];
    let pairs = pairs.flat_map(|((score, a), (_, b))| {
        let joined = move |(word, join)| Condition {
            text: format!("{} {word} {}", a.text, b.text),
            holds: a.holds.with(&b.holds, join),
            price: a.price + b.price + (PAIRED as f64).ln(),
        };
        joins.map(joined).into_iter().filter(|pair| field.score(pair) > *score + 1.0)
    });
    let pairs =
        field.ranked(pairs, singles.first().map_or(0.0, |(score, _)| score.max(0.0))).into_iter().take(2);
    let all = pairs.chain(singles.iter().filter(|(score, _)| *score > 1.0).cloned());
    let mut best = None;
    let worth_showing = all.filter(|(score, _)| *score >= *best.get_or_insert(*score) / 3.0).take(SHOWN);
    let separator = |(_, own): (f64, Condition)| {
        let (inside, outside) = field.split(&own.holds);
        Separator { condition: own.text, inside, outside }
    };
    worth_showing.map(separator).collect()
}
