//! A register: one value for each lane, or one value for them all.

use super::fault::{Cause, Fault};
use super::fixed::Fixed;
use crate::number::{Model, Number, Undefined};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug)]
pub enum Data {
    /// Machine integers over one denominator; also conditions, texts and rows.
    Fixed(Fixed),
    /// Exact numbers that share no small denominator.
    Ratios(Vec<Number>),
    Floats(Vec<f64>),
    /// Each lane's stretch of the items.
    Lists(Vec<Range<u32>>, Arc<Lanes>),
    Records(Vec<Lanes>),
}

/// A lane with a fault still holds some harmless value, so that no loop needs to step round it.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub data: Data,
    pub faults: Option<Vec<Option<Fault>>>,
}

/// The lane's value in a column that may hold one for all.
#[inline(always)]
pub fn at<T>(values: &[T], lane: usize) -> &T {
    &values[if values.len() == 1 { 0 } else { lane }]
}

/// How many lanes an operation on these has.
pub fn width(all: &[&Lanes]) -> usize {
    all.iter().map(|lanes| lanes.len()).find(|length| *length != 1).unwrap_or(1)
}

fn gathered<T: Clone>(values: &[T], lanes: &[u32], filler: T) -> Vec<T> {
    match values {
        [only] => vec![only.clone(); lanes.len()],
        _ => lanes.iter().map(|lane| values.get(*lane as usize).unwrap_or(&filler).clone()).collect(),
    }
}

impl From<Data> for Lanes {
    fn from(data: Data) -> Self {
        Self { data, faults: None }
    }
}

impl From<Fixed> for Lanes {
    fn from(fixed: Fixed) -> Self {
        Data::Fixed(fixed).into()
    }
}

impl Lanes {
    pub fn codes(codes: Vec<i64>) -> Self {
        Fixed::new(codes, 1).into()
    }

    pub fn exact(numbers: Vec<Number>) -> Self {
        Fixed::pack(&numbers).map_or(Data::Ratios(numbers), Data::Fixed).into()
    }

    /// Any that overflowed become faults.
    pub fn from_floats(mut floats: Vec<f64>, origin: u32) -> Self {
        if floats.iter().fold(true, |finite, float| finite & float.is_finite()) {
            return Data::Floats(floats).into();
        }
        let overflow = Fault::new(Cause::Undefined(Undefined::Overflow), origin);
        let faults = floats.iter().map(|float| (!float.is_finite()).then_some(overflow)).collect();
        for float in floats.iter_mut().filter(|float| !float.is_finite()) {
            *float = 0.0;
        }
        Self { data: Data::Floats(floats), faults: Some(faults) }
    }

    pub fn from_numbers(numbers: Vec<Number>, model: Model, origin: u32) -> Self {
        match model {
            Model::Exact => Self::exact(numbers),
            _ => Self::from_floats(numbers.iter().map(|number| model.float(number)).collect(), origin),
        }
    }

    /// `numerators / denominator` in the given model.
    pub fn from_fixed(numerators: Vec<i64>, denominator: i64, model: Model) -> Self {
        let fixed = Fixed::new(numerators, denominator);
        match model {
            Model::Exact if fixed.bound <= Fixed::LIMIT => fixed.into(),
            Model::F64 | Model::F32 if fixed.bound.max(denominator as u64) <= 1 << 24 => Data::Floats(
                fixed.values.iter().map(|value| model.narrow(*value as f64 / denominator as f64)).collect(),
            )
            .into(),
            _ => Self::from_numbers(
                fixed.values.iter().map(|value| Number::ratio(*value, denominator)).collect(),
                model,
                0,
            ),
        }
    }

    pub fn len(&self) -> usize {
        match &self.data {
            Data::Fixed(fixed) => fixed.values.len(),
            Data::Ratios(numbers) => numbers.len(),
            Data::Floats(floats) => floats.len(),
            Data::Lists(spans, _) => spans.len(),
            Data::Records(fields) => fields.first().map_or(0, Self::len),
        }
    }

    /// Roughly what making these lanes cost beyond small fractions, in simple operations.
    pub fn big_effort(&self) -> u64 {
        if let Data::Records(fields) = &self.data {
            return fields.iter().map(Self::big_effort).sum();
        }
        let Data::Ratios(numbers) = &self.data else { return 0 };
        let big = numbers.iter().filter(|number| number.parts().is_none());
        big.map(Number::bits).map(|bits| bits * (100 + bits / 30)).sum()
    }

    /// Whether every number is whole, those in lists too.
    pub fn are_whole(&self, model: Model) -> bool {
        match &self.data {
            Data::Fixed(fixed) if fixed.denominator == 1 => true,
            Data::Lists(_, items) => items.are_whole(model),
            Data::Records(_) => false,
            _ => (0..self.len()).all(|lane| self.number(lane, model).is_whole()),
        }
    }

    pub fn fault(&self, lane: usize) -> Option<Fault> {
        *at(self.faults.as_ref()?, lane)
    }

    /// Gives each lane the fault that `fault` finds for it, in place of any that it has.
    pub fn failing(mut self, fault: impl Fn(usize) -> Option<Fault>) -> Self {
        let faults: Vec<_> = (0..self.len()).map(|lane| fault(lane).or(self.fault(lane))).collect();
        self.faults = faults.iter().any(Option::is_some).then_some(faults);
        self
    }

    /// The first fault among an operation's arguments comes before any of its own.
    pub fn after(self, arguments: &[&Self]) -> Self {
        if arguments.iter().all(|argument| argument.faults.is_none()) {
            return self;
        }
        self.widened(width(arguments))
            .failing(|lane| arguments.iter().find_map(|argument| argument.fault(lane)))
    }

    pub fn widened(self, width: usize) -> Self {
        if self.len() == 1 && width != 1 { self.gather(&vec![0; width]) } else { self }
    }

    /// The value as it stands; a float as its shortest decimal.
    pub fn number(&self, lane: usize, model: Model) -> Number {
        match &self.data {
            Data::Fixed(fixed) => Number::ratio(*at(&fixed.values, lane), fixed.denominator),
            Data::Ratios(numbers) => at(numbers, lane).clone(),
            Data::Floats(floats) => model.decimal(*at(floats, lane)),
            Data::Lists(..) | Data::Records(_) => Number::ZERO,
        }
    }

    /// Tells apart two sound scalars of one lane.
    pub fn scalar_key(&self) -> Option<Result<Number, u64>> {
        match &self.data {
            _ if self.faults.is_some() || self.len() != 1 => None,
            Data::Fixed(_) | Data::Ratios(_) => Some(Ok(self.number(0, Model::Exact))),
            Data::Floats(floats) => Some(Err(floats[0].to_bits())),
            Data::Lists(..) | Data::Records(_) => None,
        }
    }

    pub fn fixed(&self) -> Option<&Fixed> {
        if let Data::Fixed(fixed) = &self.data { Some(fixed) } else { None }
    }

    /// Numerators and their one denominator, where the lanes are held so.
    pub fn numerators(&self) -> Option<(&[i64], i64)> {
        self.fixed().map(|fixed| (&fixed.values[..], fixed.denominator))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.data, Data::Floats(_))
    }

    /// The nearest doubles.
    pub fn floats(&self) -> Cow<'_, [f64]> {
        match &self.data {
            Data::Floats(floats) => floats.into(),
            _ => (0..self.len()).map(|lane| self.number(lane, Model::Exact).to_f64()).collect(),
        }
    }

    /// Conditions, texts or rows.
    pub fn as_codes(&self) -> &[i64] {
        self.fixed().map_or(&[0], |fixed| &fixed.values)
    }

    pub fn code(&self, lane: usize) -> i64 {
        *at(self.as_codes(), lane)
    }

    pub fn span(&self, lane: usize) -> Range<usize> {
        let Data::Lists(spans, _) = &self.data else { return 0..0 };
        at(spans, lane).start as usize..at(spans, lane).end as usize
    }

    pub fn items(&self) -> &Self {
        static NONE: LazyLock<Lanes> = LazyLock::new(|| Lanes::codes(Vec::new()));
        if let Data::Lists(_, items) = &self.data { items } else { &NONE }
    }

    /// These lanes; but one value for all stays one.
    pub fn picked(&self, lanes: &[u32]) -> Self {
        if self.len() == 1 { self.clone() } else { self.gather(lanes) }
    }

    /// Lists of these lengths, cut from `items` in order.
    pub fn lists(lengths: impl Iterator<Item = usize>, items: Self) -> Self {
        let (mut spans, mut end) = (Vec::new(), 0);
        for length in lengths {
            spans.push(end..end + length as u32);
            end += length as u32;
        }
        Data::Lists(spans, Arc::new(items.widened(end as usize))).into()
    }

    /// A field with no answer spoils only what needs that field.
    pub fn record(fields: &[&Self]) -> Self {
        Data::Records(fields.iter().map(|field| (*field).clone().widened(width(fields))).collect()).into()
    }

    pub fn gather(&self, lanes: &[u32]) -> Self {
        let data = match &self.data {
            Data::Fixed(fixed) => Data::Fixed(Fixed { values: gathered(&fixed.values, lanes, 0), ..*fixed }),
            Data::Ratios(numbers) => Self::exact(gathered(numbers, lanes, Number::ZERO)).data,
            Data::Floats(floats) => Data::Floats(gathered(floats, lanes, 0.0)),
            Data::Lists(spans, items) => Data::Lists(gathered(spans, lanes, 0..0), items.clone()),
            Data::Records(fields) => Data::Records(fields.iter().map(|field| field.gather(lanes)).collect()),
        };
        let faults = self.faults.as_ref().map(|faults| gathered(faults, lanes, None));
        Self { data, faults: faults.filter(|faults| faults.iter().any(Option::is_some)) }
    }

    fn field_count(&self) -> Option<usize> {
        if let Data::Records(fields) = &self.data { Some(fields.len()) } else { None }
    }

    pub fn field(&self, index: usize) -> Self {
        match &self.data {
            Data::Records(fields) if index < fields.len() => fields[index].clone(),
            _ => Self::codes(vec![0; self.len()]),
        }
    }

    /// The lanes of each part, one part after another.
    pub fn concat(parts: &[&Self]) -> Self {
        let data = if let Some(count) = parts.iter().find_map(|part| part.field_count()) {
            let joined = |index| {
                let fields: Vec<Self> = parts.iter().map(|part| part.field(index)).collect();
                Self::concat(&fields.iter().collect::<Vec<_>>())
            };
            Data::Records((0..count).map(joined).collect())
        } else if parts.iter().any(|part| matches!(part.data, Data::Lists(..))) {
            Self::concat_lists(parts)
        } else if parts.iter().any(|part| part.is_float()) {
            Data::Floats(parts.iter().flat_map(|part| part.floats().into_owned()).collect())
        } else if parts.iter().all(|part| part.fixed().is_some_and(|fixed| fixed.denominator == 1)) {
            Data::Fixed(Fixed::new(parts.iter().flat_map(|part| part.as_codes()).copied().collect(), 1))
        } else {
            Self::exact(
                parts
                    .iter()
                    .flat_map(|part| (0..part.len()).map(|lane| part.number(lane, Model::Exact)))
                    .collect(),
            )
            .data
        };
        let faults = parts.iter().any(|part| part.faults.is_some());
        let each = parts.iter().flat_map(|part| (0..part.len()).map(|lane| part.fault(lane)));
        Self { data, faults: faults.then(|| each.collect()) }
    }

    /// Copies each stretch in use once, so that joining lists again and again does not pile up items.
    fn concat_lists(parts: &[&Self]) -> Data {
        let (mut spans, mut items, mut total) = (Vec::new(), Vec::new(), 0);
        for part in parts {
            let (mut moved, mut kept) = (FxHashMap::default(), Vec::new());
            for span in (0..part.len()).map(|lane| part.span(lane)) {
                let start = *moved.entry(span.clone()).or_insert_with(|| {
                    kept.extend(span.clone().map(|item| item as u32));
                    total + kept.len() - span.len()
                });
                spans.push(start as u32..(start + span.len()) as u32);
            }
            total += kept.len();
            items.push(part.items().gather(&kept));
        }
        Data::Lists(spans, Arc::new(Self::concat(&items.iter().collect::<Vec<_>>())))
    }
}
