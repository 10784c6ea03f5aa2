//! Operations on lists, ranges and tables that need no loop body.

use super::arithmetic::{by_lane, exact_binary, float_binary};
use super::fault::BadIndex;
use super::fault::{Cause, Culprit, Fault};
use super::register::{Lanes, width};
use crate::formula::syntax::Operator;
use crate::number::{Model, Number, Steps};
use rustc_hash::{FxHashMap, FxHashSet};

/// A table's rows by their keys.
#[derive(Debug)]
pub struct Index {
    pub table: usize,
    rows: FxHashMap<Vec<Number>, u32>,
    /// The same, for one key that is a whole number, as a text is.
    by_code: Option<FxHashMap<i64, u32>>,
    /// Each key's position, with each value that some row has for it.
    known: FxHashSet<(usize, Number)>,
    /// Where the nearest key will do: the rows' rising keys, and the side to look on.
    nearest: Option<(Vec<Number>, Side)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Below,
    Above,
}

impl Index {
    pub fn new(table: usize, rows: FxHashMap<Vec<Number>, u32>) -> Self {
        let known = rows.keys().flat_map(|key| key.iter().cloned().enumerate()).collect();
        Self { table, by_code: by_code(&rows), rows, known, nearest: None }
    }

    pub fn of_nearest(table: usize, keys: Vec<Number>, side: Side) -> Self {
        Self { nearest: Some((keys, side)), ..Self::new(table, FxHashMap::default()) }
    }
}

fn by_code(rows: &FxHashMap<Vec<Number>, u32>) -> Option<FxHashMap<i64, u32>> {
    rows.iter()
        .map(|(key, row)| if let [key] = &key[..] { Some((key.to_i64()?, *row)) } else { None })
        .collect()
}

pub fn list(items: &[&Lanes]) -> Lanes {
    let width = width(items);
    let (mut starts, mut end) = (Vec::new(), 0);
    for item in items {
        starts.push(end);
        end += item.len();
    }
    let place = |lane| {
        starts
            .iter()
            .zip(items)
            .map(move |(start, item)| (start + if item.len() == 1 { 0 } else { lane }) as u32)
    };
    let order: Vec<u32> = (0..width).flat_map(place).collect();
    Lanes::lists(std::iter::repeat_n(items.len(), width), Lanes::concat(items).gather(&order))
}

/// The lane's range, from the registers for its low end, high end and step. Floats count as the
/// decimals that they print as, so that `0.9..1.1 step 0.1` reaches its end in every model.
pub fn steps(range: &[&Lanes], lane: usize, model: Model, origin: u32) -> Result<Steps, Fault> {
    if let Some(fault) = range.iter().find_map(|part| part.fault(lane)) {
        return Err(fault);
    }
    let [low, high, step] = [0, 1, 2].map(|part| range[part].number(lane, model));
    Steps::new(&low, &high, &step).ok_or(Fault::new(Cause::ZeroStep, origin))
}

pub fn ranges(ranges: &[Result<Steps, Fault>], model: Model, origin: u32) -> Lanes {
    let sound = || ranges.iter().flatten();
    let whole =
        |steps: &Steps| steps.nth(steps.count).to_i64().and(steps.low.to_i64().zip(steps.step.to_i64()));
    let items = if sound().all(|steps| whole(steps).is_some()) {
        let each = |steps: &Steps| {
            whole(steps).map(|(low, step)| {
                (0..steps.count as i64).map(move |n| low.wrapping_add(n.wrapping_mul(step)))
            })
        };
        Lanes::from_fixed(sound().filter_map(each).flatten().collect(), 1, model)
    } else {
        Lanes::from_numbers(
            sound().flat_map(|steps| (0..steps.count).map(|index| steps.nth(index))).collect(),
            model,
            origin,
        )
    };
    let lengths = ranges.iter().map(|steps| steps.as_ref().map_or(0, |steps| steps.count as usize));
    Lanes::lists(lengths, items).failing(|lane| ranges[lane].as_ref().err().copied())
}

pub fn in_range(arguments: &[&Lanes], model: Model, origin: u32) -> Lanes {
    let each = |lane| {
        let position =
            steps(&arguments[1..], lane, model, origin)?.position(&arguments[0].number(lane, model));
        Ok(i64::from(position.is_some()))
    };
    by_lane(width(arguments), 0, each, Lanes::codes)
}

/// Each lane's list with one more item.
pub fn appended(list: &Lanes, item: &Lanes) -> Lanes {
    let (width, before) = (width(&[list, item]), list.items().len());
    let item = item.clone().widened(width);
    let order = (0..width).flat_map(|lane| list.span(lane).chain([before + lane])).map(|item| item as u32);
    let items = Lanes::concat(&[list.items(), &item]).gather(&order.collect::<Vec<_>>());
    Lanes::lists((0..width).map(|lane| list.span(lane).len() + 1), items).after(&[list])
}

pub fn keep(list: &Lanes, flags: &Lanes) -> Lanes {
    let width = width(&[list, flags]);
    let (mut kept, mut lengths) = (Vec::new(), Vec::new());
    for lane in 0..width {
        let chosen = list.span(lane).zip(flags.span(lane)).filter(|(_, flag)| flags.items().code(*flag) != 0);
        let before = kept.len();
        kept.extend(chosen.map(|(item, _)| item as u32));
        lengths.push(kept.len() - before);
    }
    let lists = Lanes::lists(lengths.into_iter(), list.items().gather(&kept));
    if flags.items().faults.is_none() {
        lists
    } else {
        lists.failing(|lane| flags.span(lane).find_map(|flag| flags.items().fault(flag)))
    }
}

pub fn item(list: &Lanes, positions: &Lanes, model: Model, origin: u32) -> Lanes {
    let place = |lane| {
        let (span, position) = (list.span(lane), positions.number(lane, model));
        if let Some(bad) = BadIndex::whatever_the_list(&position) {
            return Err(bad);
        }
        let position = position.to_i64().and_then(|whole| u32::try_from(whole).ok());
        let item = position.and_then(|position| span.clone().nth(position as usize - 1));
        item.map(|item| item as u32).ok_or(BadIndex::PastTheEnd { position, items: span.len() as u32 })
    };
    let each = |lane| place(lane).map_err(|bad| Fault::new(Cause::BadIndex(bad), origin));
    by_lane(width(&[list, positions]), 0, each, |places| list.items().gather(&places))
}

/// Lists of the same items, each lane's in the order that `arrange` puts them in.
fn rearranged(list: &Lanes, arrange: impl Fn(&mut [u32])) -> Lanes {
    let mut order: Vec<u32> = Vec::new();
    for lane in 0..list.len() {
        let start = order.len();
        order.extend(list.span(lane).map(|item| item as u32));
        arrange(&mut order[start..]);
    }
    Lanes::lists((0..list.len()).map(|lane| list.span(lane).len()), list.items().gather(&order))
}

pub fn reversed(list: &Lanes) -> Lanes {
    rearranged(list, <[u32]>::reverse)
}

/// An item with no answer has no place, and so leaves the list without an order.
pub fn sorted(list: &Lanes, model: Model) -> Lanes {
    let items = list.items();
    rearranged(list, |order| order.sort_by_cached_key(|item| items.number(*item as usize, model)))
        .failing(|lane| list.span(lane).find_map(|item| items.fault(item)))
}

pub fn flattened(lists: &Lanes) -> Lanes {
    let inner = lists.items();
    let items_of = |lane| lists.span(lane).flat_map(|list| inner.span(list));
    let order: Vec<u32> = (0..lists.len()).flat_map(items_of).map(|item| item as u32).collect();
    Lanes::lists((0..lists.len()).map(|lane| items_of(lane).count()), inner.items().gather(&order))
        .failing(|lane| lists.span(lane).find_map(|list| inner.fault(list)))
}

/// An item with no answer leaves the count without one too.
pub fn count(list: &Lanes, model: Model) -> Lanes {
    let counts =
        Lanes::from_fixed((0..list.len()).map(|lane| list.span(lane).len() as i64).collect(), 1, model);
    let items = list.items();
    if items.faults.is_none() {
        counts
    } else {
        counts.failing(|lane| list.span(lane).find_map(|item| items.fault(item)))
    }
}

pub fn reduce(operator: Operator, list: &Lanes, model: Model, origin: u32) -> Lanes {
    let items = list.items();
    let undefined = |cause| Fault::new(Cause::Undefined(cause), origin);
    let span_of = |lane| list.span(lane).find_map(|item| items.fault(item)).map_or(Ok(list.span(lane)), Err);
    let when_empty = match operator {
        Operator::Add => Ok(0),
        Operator::Multiply => Ok(1),
        _ => Err(Fault::new(Cause::EmptyList, origin)),
    };
    if model == Model::Exact {
        let each = |lane| {
            let mut numbers = span_of(lane)?.map(|item| items.number(item, model));
            let Some(first) = numbers.next() else { return when_empty.map(Number::from) };
            numbers.try_fold(first, |so_far, item| exact_binary(operator, &so_far, &item).map_err(undefined))
        };
        return by_lane(list.len(), Number::ZERO, each, Lanes::exact);
    }
    let floats = items.floats();
    let each = |lane| {
        let [first, rest @ ..] = &floats[span_of(lane)?] else { return when_empty.map(|whole| whole as f64) };
        rest.iter()
            .try_fold(*first, |so_far, item| float_binary(operator, model, so_far, *item).map_err(undefined))
    };
    by_lane(list.len(), 0.0, each, |floats| Lanes::from_floats(floats, origin))
}

pub fn culprit(position: usize, value: &Number) -> Option<Culprit> {
    Some(Culprit { position: position.try_into().ok()?, code: value.to_i64()? })
}

fn nearest_rows(keys: &[Number], side: Side, sought: &Lanes, model: Model, origin: u32) -> Lanes {
    let each = |lane| {
        let number = sought.number(lane, model);
        let row = match side {
            Side::Below => keys.partition_point(|key| *key <= number).checked_sub(1),
            Side::Above => Some(keys.partition_point(|key| *key < number).min(keys.len().saturating_sub(1))),
        };
        row.map(|row| row as i64).ok_or_else(|| Fault::new(Cause::BelowKeys(culprit(0, &number)), origin))
    };
    by_lane(sought.len(), 0, each, Lanes::codes)
}

pub fn lookup(index: &Index, keys: &[&Lanes], model: Model, origin: u32) -> Lanes {
    if let Some((rising, side)) = &index.nearest {
        return nearest_rows(rising, *side, keys[0], model, origin);
    }
    let missing = |lane| {
        let mut values = keys.iter().map(|key| key.number(lane, model)).enumerate();
        let unknown = values.find(|key| !index.known.contains(key));
        Fault::new(Cause::NoRow(unknown.and_then(|(position, value)| culprit(position, &value))), origin)
    };
    if let (Some(rows), Some((codes, 1))) = (&index.by_code, keys[0].numerators()) {
        let row = |lane: usize| rows.get(&codes[lane]).copied();
        return by_lane(
            codes.len(),
            0,
            |lane| row(lane).map(i64::from).ok_or_else(|| missing(lane)),
            Lanes::codes,
        );
    }
    let each = |lane| {
        let key: Vec<Number> = keys.iter().map(|key| key.number(lane, model)).collect();
        index.rows.get(&key).map(|row| i64::from(*row)).ok_or_else(|| missing(lane))
    };
    by_lane(width(keys), 0, each, Lanes::codes)
}
