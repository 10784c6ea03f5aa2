//! What each operation computes. Constants and readings both go through here.

use super::ops::Kind;
use crate::formula::lanes::{Cause, Fault, Lanes, arithmetic, fixed, lists, width};
use crate::number::Model;

/// A constant range up to this long is written out when the formula is compiled.
const FOLDED_ITEMS: u64 = 1024;

/// One operation, where it needs nothing but its arguments.
pub fn apply(kind: &Kind, arguments: &[&Lanes], model: Model, origin: u32) -> Option<Lanes> {
    let result = match (kind, arguments) {
        (Kind::Unary(unary), [value]) => arithmetic::unary(*unary, value, model, origin),
        (Kind::Binary(operator), [left, right]) => arithmetic::binary(*operator, left, right, model, origin),
        (Kind::Pair(pair), [left, right]) => arithmetic::pair(*pair, left, right, model, origin),
        (Kind::Compare(comparison), [left, right]) => arithmetic::compare(*comparison, left, right),
        (Kind::Round(rounding), [value]) => arithmetic::round(*rounding, value),
        (Kind::RoundBy, [value, ways]) => arithmetic::round_by(value, ways),
        (Kind::Quotient(rounding), [top, bottom]) => arithmetic::quotient(*rounding, top, bottom, origin),
        (Kind::Select, [condition, yes, no]) => return Some(arithmetic::select(condition, yes, no)),
        (Kind::Matched, [fits, value, _]) if !fits.as_codes().contains(&0) => {
            return Some((*value).clone().after(&[fits]));
        }
        (Kind::Matched, [fits, value, subject]) => {
            let no_arm =
                |lane| Fault::new(Cause::NoArm(lists::culprit(0, &subject.number(lane, model))), origin);
            let fault = |lane| fits.fault(lane).or_else(|| (fits.code(lane) == 0).then(|| no_arm(lane)));
            return Some((*value).clone().widened(width(arguments)).failing(fault));
        }
        (Kind::Given, [value]) => return Some(unless_blank(Lanes::codes(vec![1]).after(&[value]))),
        (Kind::Has(index), keys) => {
            let rows = lists::lookup(&index.0, keys, model, origin);
            let found = (0..rows.len()).map(|lane| i64::from(rows.fault(lane).is_none())).collect();
            return Some(unless_blank(Lanes::codes(found).after(keys)));
        }
        (Kind::Lookup(index), keys) => lists::lookup(&index.0, keys, model, origin),
        (Kind::Cell(cells), [row]) => cells.0.gather(&fixed::map(row.as_codes(), |row| row as u32)),
        (Kind::Record, fields) => return Some(Lanes::record(fields)),
        (Kind::Field(index), [record]) => record.field(*index),
        (Kind::List, items) => return Some(lists::list(items)),
        (Kind::Range, [_guard, range @ ..]) => {
            let steps = lists::steps(range, 0, model, origin);
            steps
                .iter()
                .all(|steps| steps.count <= FOLDED_ITEMS)
                .then(|| lists::ranges(&[steps], model, origin))?
        }
        (Kind::InRange, _) => lists::in_range(arguments, model, origin),
        (Kind::Keep, [list, flags]) => lists::keep(list, flags),
        (Kind::Item, [list, positions]) => lists::item(list, positions, model, origin),
        (Kind::Sort, [list]) => lists::sorted(list, model),
        (Kind::Reverse, [list]) => lists::reversed(list),
        (Kind::Flatten, [lists]) => lists::flattened(lists),
        (Kind::Count, [list]) => lists::count(list, model),
        (Kind::Reduce(operator), [list]) => lists::reduce(*operator, list, model, origin),
        _ => return None,
    };
    Some(result.after(arguments))
}

/// Conditions, with false in place of the fault wherever something was blank.
fn unless_blank(conditions: Lanes) -> Lanes {
    let each = |lane| match conditions.fault(lane) {
        None => Ok(conditions.code(lane)),
        Some(Fault { cause: Cause::Blank(_), .. }) => Ok(0),
        Some(fault) => Err(fault),
    };
    arithmetic::by_lane(conditions.len(), 0, each, Lanes::codes)
}
