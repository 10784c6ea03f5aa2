//! What each operation computes. The compiler's constants and the readings both go through here.

use super::ops::OpKind;
use crate::formula::lanes::{
    Cause, Fault, Lanes, MissingKey, OriginId, TableIndex, arithmetic, common_width, lists, simd,
};
use crate::number::NumberModel;

/// A constant range up to this long is written out when the formula is compiled.
const LONGEST_CONSTANT_RANGE: u64 = 1024;

/// The result of one operation. None for those that need more than their arguments, as loops and draws do.
pub fn apply(kind: &OpKind, arguments: &[&Lanes], model: NumberModel, origin: OriginId) -> Option<Lanes> {
    let result = match (kind, arguments) {
        // Each of these can have an answer although one of its arguments has none.
        (OpKind::Select, [condition, yes, no]) => return Some(arithmetic::select(condition, yes, no)),
        (OpKind::Matched, [fits, value, subject]) => {
            return Some(matched(fits, value, subject, model, origin));
        }
        (OpKind::Given, [value]) => {
            return Some(false_where_blank(Lanes::codes(vec![1]).with_faults_of(&[value])));
        }
        (OpKind::Has(index), keys) => return Some(has_row(index, keys, model, origin)),
        (OpKind::Record, fields) => return Some(Lanes::record(fields)),
        (OpKind::List, items) => return Some(lists::list(items)),

        (OpKind::Unary(unary), [value]) => arithmetic::unary(*unary, value, model, origin),
        (OpKind::Binary(operator), [left, right]) => {
            arithmetic::binary(*operator, left, right, model, origin)
        }
        (OpKind::Pair(pair), [left, right]) => arithmetic::pair(*pair, left, right, model, origin),
        (OpKind::Compare(comparison), [left, right]) => arithmetic::compare(*comparison, left, right),
        (OpKind::Round(rounding), [value]) => arithmetic::round(*rounding, value),
        (OpKind::RoundBy, [value, roundings]) => arithmetic::round_by(value, roundings),
        (OpKind::Quotient(rounding), [dividend, divisor]) => {
            arithmetic::quotient(*rounding, dividend, divisor, origin)
        }
        (OpKind::Lookup(index), keys) => index.look_up(keys, model, origin),
        (OpKind::Cell(cells), [row]) => cells.gather(&simd::map(row.as_codes(), |row| row as u32)),
        (OpKind::Field(index), [record]) => record.field(*index),
        (OpKind::Range, [_guard, range @ ..]) => match lists::range_in_lane(range, 0, model, origin) {
            Ok(steps) if steps.count > LONGEST_CONSTANT_RANGE => return None,
            steps => lists::from_ranges(&[steps], model, origin),
        },
        (OpKind::InRange, _) => lists::in_range(arguments, model, origin),
        (OpKind::Filter, [list, are_kept]) => lists::filtered(list, are_kept),
        (OpKind::Item, [list, positions]) => lists::item(list, positions, model, origin),
        (OpKind::Sort, [list]) => lists::sorted(list, model),
        (OpKind::Reverse, [list]) => lists::reversed(list),
        (OpKind::Flatten, [lists]) => lists::flattened(lists),
        (OpKind::Count, [list]) => lists::count(list, model),
        (OpKind::Reduce(operator), [list]) => lists::reduce(*operator, list, model, origin),
        _ => return None,
    };
    Some(result.with_faults_of(arguments))
}

/// The value of a `match`, with a fault in the lanes where no arm fits.
fn matched(fits: &Lanes, value: &Lanes, subject: &Lanes, model: NumberModel, origin: OriginId) -> Lanes {
    if !fits.as_codes().contains(&0) {
        return value.clone().with_faults_of(&[fits]);
    }
    let fault = |lane| match fits.fault(lane) {
        None if fits.code(lane) == 0 => {
            Some(Fault::new(Cause::NoArm(MissingKey::new(0, &subject.number(lane, model))), origin))
        }
        fault => fault,
    };
    value.clone().widened(common_width(&[fits, value, subject])).with_faults(fault)
}

fn has_row(index: &TableIndex, keys: &[&Lanes], model: NumberModel, origin: OriginId) -> Lanes {
    let rows = index.look_up(keys, model, origin);
    let are_found = (0..rows.len()).map(|lane| i64::from(rows.fault(lane).is_none())).collect();
    false_where_blank(Lanes::codes(are_found).with_faults_of(keys))
}

/// The conditions, with false in place of each fault that comes of something being blank.
fn false_where_blank(conditions: Lanes) -> Lanes {
    let in_lane = |lane| match conditions.fault(lane) {
        None => Ok(conditions.code(lane)),
        Some(Fault { cause: Cause::Blank(_), .. }) => Ok(0),
        Some(fault) => Err(fault),
    };
    Lanes::lane_by_lane(conditions.len(), 0, in_lane, Lanes::codes)
}
