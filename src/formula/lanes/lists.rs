//! Operations on lists, ranges and tables that need no loop body.

use super::arithmetic::{by_lane, exact_binary, float_binary};
use super::fault::{Cause, Culprit, Fault};
use super::register::{Lanes, width};
use crate::formula::syntax::Operator;
use crate::number::{Model, Number, Steps};
use rustc_hash::{FxHashMap, FxHashSet};

/// A table's rows by their keys.
#[derive(Debug)]
pub(crate) struct Index {
    pub table: usize,
    rows: FxHashMap<Vec<Number>, u32>,
    /// The same, for one key that is a small whole number, as a text is.
    dense: Option<Vec<Option<u32>>>,
    /// Each key's position, with each value that some row has for it.
    known: FxHashSet<(usize, Number)>,
}

impl Index {
    pub fn new(table: usize, rows: FxHashMap<Vec<Number>, u32>) -> Self {
        let known = rows.keys().flat_map(|key| key.iter().cloned().enumerate()).collect();
        Self { table, dense: dense(&rows), rows, known }
    }
}

fn dense(rows: &FxHashMap<Vec<Number>, u32>) -> Option<Vec<Option<u32>>> {
    let mut dense = Vec::new();
    for (key, row) in rows {
        let [key] = &key[..] else { return None };
        let code = usize::from(u16::try_from(key.to_i64()?).ok()?);
        dense.resize(dense.len().max(code + 1), None);
        dense[code] = Some(*row);
    }
    Some(dense)
}

pub(crate) fn list(items: &[&Lanes]) -> Lanes {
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
pub(crate) fn steps(range: &[&Lanes], lane: usize, model: Model, origin: u32) -> Result<Steps, Fault> {
    if let Some(fault) = range.iter().find_map(|part| part.fault(lane)) {
        return Err(fault);
    }
    let [low, high, step] = [0, 1, 2].map(|part| range[part].number(lane, model));
    Steps::new(&low, &high, &step).ok_or(Fault::new(Cause::ZeroStep, origin))
}

pub(crate) fn ranges(ranges: &[Result<Steps, Fault>], model: Model, origin: u32) -> Lanes {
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

pub(crate) fn in_range(arguments: &[&Lanes], model: Model, origin: u32) -> Lanes {
    let each = |lane| {
        let position =
            steps(&arguments[1..], lane, model, origin)?.position(&arguments[0].number(lane, model));
        Ok(i64::from(position.is_some()))
    };
    by_lane(width(arguments), 0, each, Lanes::codes)
}

/// Each lane's list with one more item.
pub(crate) fn appended(list: &Lanes, item: &Lanes) -> Lanes {
    let (width, before) = (width(&[list, item]), list.items().len());
    let item = item.clone().widened(width);
    let order = (0..width).flat_map(|lane| list.span(lane).chain([before + lane])).map(|item| item as u32);
    let items = Lanes::concat(&[list.items(), &item]).gather(&order.collect::<Vec<_>>());
    Lanes::lists((0..width).map(|lane| list.span(lane).len() + 1), items).after(&[list])
}

pub(crate) fn keep(list: &Lanes, flags: &Lanes) -> Lanes {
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

/// An item with no answer leaves the count without one too.
pub(crate) fn count(list: &Lanes, model: Model) -> Lanes {
    let counts =
        Lanes::from_fixed((0..list.len()).map(|lane| list.span(lane).len() as i64).collect(), 1, model);
    let items = list.items();
    if items.faults.is_none() {
        counts
    } else {
        counts.failing(|lane| list.span(lane).find_map(|item| items.fault(item)))
    }
}

pub(crate) fn reduce(operator: Operator, list: &Lanes, model: Model, origin: u32) -> Lanes {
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

pub(crate) fn culprit(position: usize, value: &Number) -> Option<Culprit> {
    Some(Culprit { position: position.try_into().ok()?, code: value.to_i64()?.try_into().ok()? })
}

pub(crate) fn lookup(index: &Index, keys: &[&Lanes], model: Model, origin: u32) -> Lanes {
    let missing = |lane| {
        let mut values = keys.iter().map(|key| key.number(lane, model)).enumerate();
        let unknown = values.find(|key| !index.known.contains(key));
        Fault::new(Cause::NoRow(unknown.and_then(|(position, value)| culprit(position, &value))), origin)
    };
    if let (Some(dense), Some((codes, 1))) = (&index.dense, keys[0].numerators()) {
        let row = |lane: usize| *dense.get(usize::try_from(codes[lane]).ok()?)?;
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
