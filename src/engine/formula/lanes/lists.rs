//! The operations on lists and ranges that need no loop body.
//!
//! A list and each of its items can have a fault of their own. An item's fault spoils only what needs that item.

use super::arithmetic::{exact_binary, float_binary};
use super::fault::{BadIndex, Cause, Fault, OriginId};
use super::register::{Lanes, common_width};
use crate::formula::syntax::Operator;
use crate::number::{Number, NumberModel, Steps};

/// A list in each lane, with an item from each of these registers.
pub fn list(items: &[&Lanes]) -> Lanes {
    let width = common_width(items);
    // Where each register's lanes start, once all of them are joined end to end.
    let mut starts = Vec::new();
    let mut end = 0;
    for item in items {
        starts.push(end);
        end += item.len();
    }
    let mut order = Vec::with_capacity(width * items.len());
    for lane in 0..width {
        order.extend(starts.iter().zip(items).map(|(start, item)| (start + item.position_of(lane)) as u32));
    }
    Lanes::lists(std::iter::repeat_n(items.len(), width), Lanes::concat(items).gather(&order))
}

/// The lane's range, from the registers for its low end, high end and step. Floats count as the
/// decimals that they print as, so that `0.9..1.1 step 0.1` reaches its end in every model.
pub fn range_in_lane(
    range: &[&Lanes],
    lane: usize,
    model: NumberModel,
    origin: OriginId,
) -> Result<Steps, Fault> {
    if let Some(fault) = range.iter().find_map(|part| part.fault(lane)) {
        return Err(fault);
    }
    let [low, high, step] = std::array::from_fn(|part| range[part].number(lane, model));
    Steps::new(&low, &high, &step).ok_or(Fault::new(Cause::ZeroStep, origin))
}

/// A lane for each range, which holds the range's items as a list.
pub fn from_ranges(ranges: &[Result<Steps, Fault>], model: NumberModel, origin: OriginId) -> Lanes {
    let without_faults = || ranges.iter().flatten();
    let items = if without_faults().all(|steps| machine_integers(steps).is_some()) {
        Lanes::from_fixed(without_faults().filter_map(machine_integers).flatten().collect(), 1, model)
    } else {
        let numbers = without_faults().flat_map(|steps| (0..steps.count).map(|index| steps.nth(index)));
        Lanes::from_numbers(numbers.collect(), model, origin)
    };
    let lengths = ranges.iter().map(|steps| steps.as_ref().map_or(0, |steps| steps.count as usize));
    Lanes::lists(lengths, items).with_faults(|lane| ranges[lane].as_ref().err().copied())
}

/// The range's items, if they are all machine integers.
fn machine_integers(steps: &Steps) -> Option<impl Iterator<Item = i64>> {
    let low = steps.low.to_i64()?;
    let step = steps.step.to_i64()?;
    let end_fits = steps.nth(steps.count).to_i64().is_some();
    end_fits.then(|| (0..steps.count as i64).map(move |index| low.wrapping_add(index.wrapping_mul(step))))
}

/// `arguments` are the value, then the range's low end, high end and step.
pub fn in_range(arguments: &[&Lanes], model: NumberModel, origin: OriginId) -> Lanes {
    let in_lane = |lane| {
        let range = range_in_lane(&arguments[1..], lane, model, origin)?;
        Ok(i64::from(range.position(&arguments[0].number(lane, model)).is_some()))
    };
    Lanes::lane_by_lane(common_width(arguments), 0, in_lane, Lanes::codes)
}

/// Each lane's list with one more item.
pub fn appended(list: &Lanes, item: &Lanes) -> Lanes {
    let width = common_width(&[list, item]);
    let old_item_count = list.items().len();
    let new_items = item.clone().widened(width);
    let order = (0..width).flat_map(|lane| list.item_range(lane).chain([old_item_count + lane]));
    let order: Vec<u32> = order.map(|position| position as u32).collect();
    let items = Lanes::concat(&[list.items(), &new_items]).gather(&order);
    Lanes::lists((0..width).map(|lane| list.item_range(lane).len() + 1), items).with_faults_of(&[list])
}

/// `are_kept` has a list of conditions in each lane, one for each item of `list`.
pub fn filtered(list: &Lanes, are_kept: &Lanes) -> Lanes {
    let conditions = are_kept.items();
    let mut kept = Vec::new();
    let mut lengths = Vec::new();
    for lane in 0..common_width(&[list, are_kept]) {
        let kept_before = kept.len();
        for (item, condition) in list.item_range(lane).zip(are_kept.item_range(lane)) {
            if conditions.code(condition) != 0 {
                kept.push(item as u32);
            }
        }
        lengths.push(kept.len() - kept_before);
    }
    with_faults_of_items(Lanes::lists(lengths.into_iter(), list.items().gather(&kept)), are_kept)
}

/// Gives each lane of `result` the first fault among the items of that lane of `list`.
fn with_faults_of_items(result: Lanes, list: &Lanes) -> Lanes {
    if list.items().faults.is_none() {
        result
    } else {
        result.with_faults(|lane| first_item_fault(list, lane))
    }
}

pub(super) fn first_item_fault(list: &Lanes, lane: usize) -> Option<Fault> {
    let items = list.items();
    list.item_range(lane).find_map(|item| items.fault(item))
}

/// `list[position]`, counted from 1.
pub fn item(list: &Lanes, positions: &Lanes, model: NumberModel, origin: OriginId) -> Lanes {
    let find_item = |lane| {
        let position = positions.number(lane, model);
        if let Some(bad_index) = BadIndex::for_any_list(&position) {
            return Err(bad_index);
        }
        let range = list.item_range(lane);
        match position.to_i64().and_then(|whole| u32::try_from(whole).ok()) {
            Some(position) if position as usize <= range.len() => Ok(range.start as u32 + (position - 1)),
            position => Err(BadIndex::PastTheEnd { position, items: range.len() as u32 }),
        }
    };
    let in_lane = |lane| find_item(lane).map_err(|bad_index| Fault::new(Cause::BadIndex(bad_index), origin));
    Lanes::lane_by_lane(common_width(&[list, positions]), 0, in_lane, |found| list.items().gather(&found))
}

/// Lists of the same items, each lane's in the order that `arrange` puts them in.
fn rearranged(list: &Lanes, arrange: impl Fn(&mut [u32])) -> Lanes {
    let mut order: Vec<u32> = Vec::new();
    for lane in 0..list.len() {
        let start = order.len();
        order.extend(list.item_range(lane).map(|item| item as u32));
        arrange(&mut order[start..]);
    }
    Lanes::lists((0..list.len()).map(|lane| list.item_range(lane).len()), list.items().gather(&order))
}

pub fn reversed(list: &Lanes) -> Lanes {
    rearranged(list, <[u32]>::reverse)
}

/// An item with no answer has no place in the order, and so leaves the whole list without an answer.
pub fn sorted(list: &Lanes, model: NumberModel) -> Lanes {
    let items = list.items();
    let sorted =
        rearranged(list, |order| order.sort_by_cached_key(|item| items.number(*item as usize, model)));
    with_faults_of_items(sorted, list)
}

/// Joins each lane's lists end to end.
pub fn flattened(lists: &Lanes) -> Lanes {
    let inner_lists = lists.items();
    let items_of = |lane| lists.item_range(lane).flat_map(|list| inner_lists.item_range(list));
    let order: Vec<u32> = (0..lists.len()).flat_map(items_of).map(|item| item as u32).collect();
    let lengths = (0..lists.len()).map(|lane| items_of(lane).count());
    with_faults_of_items(Lanes::lists(lengths, inner_lists.items().gather(&order)), lists)
}

/// An item with no answer leaves the count without one too.
pub fn count(list: &Lanes, model: NumberModel) -> Lanes {
    let counts = (0..list.len()).map(|lane| list.item_range(lane).len() as i64).collect();
    with_faults_of_items(Lanes::from_fixed(counts, 1, model), list)
}

/// `sum`, `product`, `min` or `max` of each lane's list.
pub fn reduce(operator: Operator, list: &Lanes, model: NumberModel, origin: OriginId) -> Lanes {
    let items = list.items();
    let undefined = |cause| Fault::new(Cause::Undefined(cause), origin);
    let items_in = |lane| match first_item_fault(list, lane) {
        Some(fault) => Err(fault),
        None => Ok(list.item_range(lane)),
    };
    let when_empty = match operator {
        Operator::Add => Ok(0),
        Operator::Multiply => Ok(1),
        _ => Err(Fault::new(Cause::EmptyList, origin)),
    };
    if model == NumberModel::Exact {
        let in_lane = |lane| {
            let mut numbers = items_in(lane)?.map(|item| items.number(item, model));
            let Some(first) = numbers.next() else { return when_empty.map(Number::from) };
            numbers.try_fold(first, |so_far, item| exact_binary(operator, &so_far, &item).map_err(undefined))
        };
        return Lanes::lane_by_lane(list.len(), Number::ZERO, in_lane, Lanes::from_exact);
    }
    let floats = items.floats();
    let in_lane = |lane| {
        let [first, rest @ ..] = &floats[items_in(lane)?] else {
            return when_empty.map(|whole| whole as f64);
        };
        rest.iter()
            .try_fold(*first, |so_far, item| float_binary(operator, model, so_far, *item).map_err(undefined))
    };
    Lanes::lane_by_lane(list.len(), 0.0, in_lane, |floats| Lanes::from_floats(floats, origin))
}
