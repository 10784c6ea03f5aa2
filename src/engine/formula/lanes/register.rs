//! The contents of a register: one value for each lane, or one value for them all.

use super::fault::{Cause, Fault, NO_ORIGIN, OriginId};
use super::fixed::Fixed;
use crate::number::{Number, NumberModel, Undefined};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

/// Even single precision holds every whole number up to this size.
pub(super) const EXACT_IN_EVERY_MODEL: u64 = 1 << 24;

#[derive(Clone, Debug)]
pub struct Lanes {
    /// A lane with a fault still holds some harmless value here, so that no loop needs to step round it.
    pub(crate) data: LaneData,
    /// Each lane's fault, or None if no lane has one.
    pub faults: Option<Vec<Option<Fault>>>,
}

#[derive(Clone, Debug)]
pub enum LaneData {
    /// Exact numbers over one denominator. Conditions, texts and rows are held so too, as codes.
    Fixed(Fixed),
    /// Exact numbers that share no small denominator.
    Fractions(Vec<Number>),
    Floats(Vec<f64>),
    /// Each lane's list is a range of the lanes of `items`.
    Lists {
        ranges: Vec<Range<u32>>,
        items: Arc<Lanes>,
    },
    /// A register for each field.
    Records(Vec<Lanes>),
}

/// A single number or code, in a form that can be hashed.
#[derive(PartialEq, Eq, Hash)]
pub enum ScalarKey {
    Exact(Number),
    FloatBits(u64),
}

/// The lane's value in a column that may hold one value for all lanes.
#[inline(always)]
pub(super) fn value_at<T>(values: &[T], lane: usize) -> &T {
    &values[if values.len() == 1 { 0 } else { lane }]
}

/// How many lanes the result of an operation on these registers has.
pub fn common_width(registers: &[&Lanes]) -> usize {
    registers.iter().map(|lanes| lanes.len()).find(|length| *length != 1).unwrap_or(1)
}

/// The values in these lanes. A lane that does not exist, as one with a fault may name, gives `filler`.
fn gathered<T: Clone>(values: &[T], lanes: &[u32], filler: T) -> Vec<T> {
    match values {
        [only] => vec![only.clone(); lanes.len()],
        _ => lanes.iter().map(|lane| values.get(*lane as usize).unwrap_or(&filler).clone()).collect(),
    }
}

impl From<LaneData> for Lanes {
    fn from(data: LaneData) -> Self {
        Self { data, faults: None }
    }
}

impl From<Fixed> for Lanes {
    fn from(fixed: Fixed) -> Self {
        LaneData::Fixed(fixed).into()
    }
}

/// Making a register.
impl Lanes {
    /// Whole numbers that stand for conditions, texts, rows or positions. They are never floats.
    pub fn codes(codes: Vec<i64>) -> Self {
        Fixed::new(codes, 1).into()
    }

    pub(super) fn from_exact(numbers: Vec<Number>) -> Self {
        match Fixed::from_numbers(&numbers) {
            Some(fixed) => fixed.into(),
            None => LaneData::Fractions(numbers).into(),
        }
    }

    /// Any float that overflowed becomes a fault.
    pub(super) fn from_floats(mut floats: Vec<f64>, origin: OriginId) -> Self {
        // Unlike `all`, a fold has no early exit to keep it from vector instructions.
        if floats.iter().fold(true, |are_finite, float| are_finite & float.is_finite()) {
            return LaneData::Floats(floats).into();
        }
        let overflow = Fault::new(Cause::Undefined(Undefined::Overflow), origin);
        let faults = floats.iter().map(|float| (!float.is_finite()).then_some(overflow)).collect();
        for float in floats.iter_mut().filter(|float| !float.is_finite()) {
            *float = 0.0;
        }
        Self { data: LaneData::Floats(floats), faults: Some(faults) }
    }

    /// The numbers as the model holds them. One that is too large for it becomes a fault with this origin.
    pub fn from_numbers(numbers: Vec<Number>, model: NumberModel, origin: OriginId) -> Self {
        match model {
            NumberModel::Exact => Self::from_exact(numbers),
            _ => {
                Self::from_floats(numbers.iter().map(|number| model.nearest_float(number)).collect(), origin)
            }
        }
    }

    /// Each of the numerators over the denominator, as the model holds them.
    pub fn from_fixed(numerators: Vec<i64>, denominator: i64, model: NumberModel) -> Self {
        let fixed = Fixed::new(numerators, denominator);
        match model {
            NumberModel::Exact if fixed.bound <= Fixed::LIMIT => fixed.into(),
            NumberModel::F64 | NumberModel::F32
                if fixed.bound.max(denominator as u64) <= EXACT_IN_EVERY_MODEL =>
            {
                let to_float =
                    |numerator: &i64| model.round_to_precision(*numerator as f64 / denominator as f64);
                LaneData::Floats(fixed.numerators.iter().map(to_float).collect()).into()
            }
            _ => {
                let numbers = fixed.numerators.iter().map(|numerator| Number::ratio(*numerator, denominator));
                Self::from_numbers(numbers.collect(), model, NO_ORIGIN)
            }
        }
    }

    /// Works each lane out by itself, and has `build` make a register of the values. A lane that has no answer is
    /// given `filler` and its fault.
    pub(crate) fn lane_by_lane<T: Clone>(
        width: usize,
        filler: T,
        in_lane: impl Fn(usize) -> Result<T, Fault>,
        build: impl FnOnce(Vec<T>) -> Self,
    ) -> Self {
        let mut faults = Vec::new();
        let mut fail = |lane, fault| {
            faults.resize(width, None);
            faults[lane] = Some(fault);
            filler.clone()
        };
        let values = (0..width).map(|lane| in_lane(lane).unwrap_or_else(|fault| fail(lane, fault))).collect();
        if faults.is_empty() { build(values) } else { build(values).with_faults(|lane| faults[lane]) }
    }

    /// Lists of these lengths, cut from `items` in order.
    pub(crate) fn lists(lengths: impl Iterator<Item = usize>, items: Self) -> Self {
        let mut ranges = Vec::new();
        let mut end = 0;
        for length in lengths {
            ranges.push(end..end + length as u32);
            end += length as u32;
        }
        LaneData::Lists { ranges, items: Arc::new(items.widened(end as usize)) }.into()
    }

    /// A field with no answer keeps its fault to itself, and so spoils only what needs that field.
    pub(crate) fn record(fields: &[&Self]) -> Self {
        let width = common_width(fields);
        LaneData::Records(fields.iter().map(|field| (*field).clone().widened(width)).collect()).into()
    }
}

/// Reading a register.
impl Lanes {
    pub fn len(&self) -> usize {
        match &self.data {
            LaneData::Fixed(fixed) => fixed.numerators.len(),
            LaneData::Fractions(numbers) => numbers.len(),
            LaneData::Floats(floats) => floats.len(),
            LaneData::Lists { ranges, .. } => ranges.len(),
            LaneData::Records(fields) => fields.first().map_or(0, Self::len),
        }
    }

    /// Where the lane's value is held, which is 0 if there is one value for all lanes.
    pub(super) fn position_of(&self, lane: usize) -> usize {
        if self.len() == 1 { 0 } else { lane }
    }

    pub fn fault(&self, lane: usize) -> Option<Fault> {
        *value_at(self.faults.as_ref()?, lane)
    }

    /// The lane's number, whether or not it has a fault. A float is given as its shortest decimal.
    pub fn number(&self, lane: usize, model: NumberModel) -> Number {
        match &self.data {
            LaneData::Fixed(fixed) => Number::ratio(*value_at(&fixed.numerators, lane), fixed.denominator),
            LaneData::Fractions(numbers) => value_at(numbers, lane).clone(),
            LaneData::Floats(floats) => model.shortest_decimal(*value_at(floats, lane)),
            LaneData::Lists { .. } | LaneData::Records(_) => Number::ZERO,
        }
    }

    /// Whether this is one number or code for all lanes, with no fault.
    pub(crate) fn is_scalar(&self) -> bool {
        self.faults.is_none()
            && self.len() == 1
            && !matches!(self.data, LaneData::Lists { .. } | LaneData::Records(_))
    }

    /// A key that is the same for equal scalars. None if this is not a scalar.
    pub(crate) fn scalar_key(&self) -> Option<ScalarKey> {
        if !self.is_scalar() {
            return None;
        }
        Some(match &self.data {
            LaneData::Floats(floats) => ScalarKey::FloatBits(floats[0].to_bits()),
            _ => ScalarKey::Exact(self.number(0, NumberModel::Exact)),
        })
    }

    pub(crate) fn fixed(&self) -> Option<&Fixed> {
        if let LaneData::Fixed(fixed) = &self.data { Some(fixed) } else { None }
    }

    /// The numerators and their one denominator, if the lanes are held that way.
    pub fn numerators(&self) -> Option<(&[i64], i64)> {
        self.fixed().map(|fixed| (&fixed.numerators[..], fixed.denominator))
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.data, LaneData::Floats(_))
    }

    /// The nearest double to each lane's number.
    pub fn floats(&self) -> Cow<'_, [f64]> {
        match &self.data {
            LaneData::Floats(floats) => floats.into(),
            _ => (0..self.len()).map(|lane| self.number(lane, NumberModel::Exact).to_f64()).collect(),
        }
    }

    /// The codes of a register of conditions, texts or rows.
    pub(crate) fn as_codes(&self) -> &[i64] {
        self.fixed().map_or(&[0], |fixed| &fixed.numerators)
    }

    pub(crate) fn code(&self, lane: usize) -> i64 {
        *value_at(self.as_codes(), lane)
    }

    /// The items of all the lanes' lists.
    pub(crate) fn items(&self) -> &Self {
        static NO_ITEMS: LazyLock<Lanes> = LazyLock::new(|| Lanes::codes(Vec::new()));
        if let LaneData::Lists { items, .. } = &self.data { items } else { &NO_ITEMS }
    }

    /// Which of the `items` make up this lane's list.
    pub(crate) fn item_range(&self, lane: usize) -> Range<usize> {
        let LaneData::Lists { ranges, .. } = &self.data else { return 0..0 };
        let range = value_at(ranges, lane);
        range.start as usize..range.end as usize
    }

    fn field_count(&self) -> Option<usize> {
        if let LaneData::Records(fields) = &self.data { Some(fields.len()) } else { None }
    }

    pub(crate) fn field(&self, index: usize) -> Self {
        match &self.data {
            LaneData::Records(fields) if index < fields.len() => fields[index].clone(),
            _ => Self::codes(vec![0; self.len()]),
        }
    }

    /// Whether every number is whole, including those in lists.
    pub(crate) fn are_whole(&self, model: NumberModel) -> bool {
        match &self.data {
            LaneData::Fixed(fixed) if fixed.denominator == 1 => true,
            LaneData::Lists { items, .. } => items.are_whole(model),
            LaneData::Records(_) => false,
            _ => (0..self.len()).all(|lane| self.number(lane, model).is_whole()),
        }
    }

    /// Roughly what it cost to make those of the numbers that are too big for machine integers, in the units of
    /// `Block::effort`. The cost of each grows with the square of its length.
    pub(crate) fn effort_on_big_numbers(&self) -> u64 {
        const EFFORT_PER_BIT: u64 = 100;
        const SQUARED_BITS_PER_EFFORT: u64 = 30;
        match &self.data {
            LaneData::Records(fields) => fields.iter().map(Self::effort_on_big_numbers).sum(),
            LaneData::Fractions(numbers) => {
                let lengths =
                    numbers.iter().filter(|number| number.small_parts().is_none()).map(Number::bit_length);
                lengths.map(|bits| bits * (EFFORT_PER_BIT + bits / SQUARED_BITS_PER_EFFORT)).sum()
            }
            _ => 0,
        }
    }
}

/// Making a register from others.
impl Lanes {
    /// Gives each lane the fault that `fault_in` finds for it, in place of any that it has.
    pub(crate) fn with_faults(mut self, fault_in: impl Fn(usize) -> Option<Fault>) -> Self {
        let faults: Vec<_> = (0..self.len()).map(|lane| fault_in(lane).or(self.fault(lane))).collect();
        self.faults = faults.iter().any(Option::is_some).then_some(faults);
        self
    }

    /// Gives each lane of an operation's result the first fault among the arguments, in place of any that it has.
    pub(crate) fn with_faults_of(self, arguments: &[&Self]) -> Self {
        if arguments.iter().all(|argument| argument.faults.is_none()) {
            return self;
        }
        self.widened(common_width(arguments))
            .with_faults(|lane| arguments.iter().find_map(|argument| argument.fault(lane)))
    }

    /// If this is one value for all lanes, repeats it in `width` lanes.
    pub(crate) fn widened(self, width: usize) -> Self {
        if self.len() == 1 && width != 1 { self.gather(&vec![0; width]) } else { self }
    }

    /// A register with these lanes of this one, in this order.
    pub(crate) fn gather(&self, lanes: &[u32]) -> Self {
        let data = match &self.data {
            LaneData::Fixed(fixed) => {
                LaneData::Fixed(Fixed { numerators: gathered(&fixed.numerators, lanes, 0), ..*fixed })
            }
            LaneData::Fractions(numbers) => Self::from_exact(gathered(numbers, lanes, Number::ZERO)).data,
            LaneData::Floats(floats) => LaneData::Floats(gathered(floats, lanes, 0.0)),
            LaneData::Lists { ranges, items } => {
                LaneData::Lists { ranges: gathered(ranges, lanes, 0..0), items: items.clone() }
            }
            LaneData::Records(fields) => {
                LaneData::Records(fields.iter().map(|field| field.gather(lanes)).collect())
            }
        };
        let faults = self.faults.as_ref().map(|faults| gathered(faults, lanes, None));
        Self { data, faults: faults.filter(|faults| faults.iter().any(Option::is_some)) }
    }

    /// Like `gather`, but one value for all lanes stays one value.
    pub(crate) fn gather_unless_single(&self, lanes: &[u32]) -> Self {
        if self.len() == 1 { self.clone() } else { self.gather(lanes) }
    }

    /// The lanes of each part, one part after another.
    pub(crate) fn concat(parts: &[&Self]) -> Self {
        let data = if let Some(field_count) = parts.iter().find_map(|part| part.field_count()) {
            Self::concat_records(parts, field_count)
        } else if parts.iter().any(|part| matches!(part.data, LaneData::Lists { .. })) {
            Self::concat_lists(parts)
        } else {
            Self::concat_numbers(parts)
        };
        if parts.iter().all(|part| part.faults.is_none()) {
            return data.into();
        }
        let faults = parts.iter().flat_map(|part| (0..part.len()).map(|lane| part.fault(lane)));
        Self { data, faults: Some(faults.collect()) }
    }

    pub(crate) fn concat_owned(parts: &[Self]) -> Self {
        Self::concat(&parts.iter().collect::<Vec<_>>())
    }

    fn concat_numbers(parts: &[&Self]) -> LaneData {
        if parts.iter().any(|part| part.is_float()) {
            return LaneData::Floats(parts.iter().flat_map(|part| part.floats().into_owned()).collect());
        }
        if parts.iter().all(|part| part.fixed().is_some_and(|fixed| fixed.denominator == 1)) {
            return Self::codes(parts.iter().flat_map(|part| part.as_codes()).copied().collect()).data;
        }
        let numbers =
            parts.iter().flat_map(|part| (0..part.len()).map(|lane| part.number(lane, NumberModel::Exact)));
        Self::from_exact(numbers.collect()).data
    }

    fn concat_records(parts: &[&Self], field_count: usize) -> LaneData {
        let concat_field = |index| {
            let field_of_each_part: Vec<Self> = parts.iter().map(|part| part.field(index)).collect();
            Self::concat_owned(&field_of_each_part)
        };
        LaneData::Records((0..field_count).map(concat_field).collect())
    }

    /// Copies each range of items that is in use just once, so that joining lists again and again does not pile
    /// up items.
    fn concat_lists(parts: &[&Self]) -> LaneData {
        let mut ranges = Vec::new();
        let mut items_by_part = Vec::new();
        let mut items_of_earlier_parts = 0;
        for part in parts {
            let mut new_starts = FxHashMap::default();
            let mut kept_items = Vec::new();
            for lane in 0..part.len() {
                let old_range = part.item_range(lane);
                let start = *new_starts.entry(old_range.clone()).or_insert_with(|| {
                    let start = items_of_earlier_parts + kept_items.len();
                    kept_items.extend(old_range.clone().map(|item| item as u32));
                    start
                });
                ranges.push(start as u32..(start + old_range.len()) as u32);
            }
            items_of_earlier_parts += kept_items.len();
            items_by_part.push(part.items().gather(&kept_items));
        }
        LaneData::Lists { ranges, items: Arc::new(Self::concat_owned(&items_by_part)) }
    }
}
