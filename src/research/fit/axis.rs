//! A knob as one direction of the search: its settings are numbered, and become columns on demand.

use engine::base::problem::Problem;
use engine::base::wording::joined;
use engine::formula::{Formula, Knob, KnobSettings, Lanes, Site};
use engine::number::{Model, Number, Rounding};
use engine::schema::{Cell, Choices};
use num_integer::Integer;

pub(super) struct Axis {
    pub knob: Knob,
    /// Settings on the grid. A start that lies off it is one more, with this number.
    pub grid: u64,
    pub start: u64,
    /// For a rounding: the one that each setting stands for.
    roundings: Vec<Rounding>,
    /// Evenly spaced values as machine integers: first numerator, step, the start's numerator, denominator.
    fixed: Option<[i64; 4]>,
}

fn as_fixed(choices: &Choices, start: &Number) -> Option<[i64; 4]> {
    let Choices::Steps(steps) = choices else { return None };
    let parts = [&steps.low, &steps.step, start];
    let denominator = parts
        .iter()
        .try_fold(1_i64, |all, number| (all / all.gcd(&number.parts()?.1)).checked_mul(number.parts()?.1))?;
    let scaled = |number: &Number| (number * &denominator.into()).to_i64();
    scaled(&steps.nth(steps.count))?;
    Some([scaled(&steps.low)?, scaled(&steps.step)?, scaled(start)?, denominator])
}

/// The order with this number: 0 is the order written.
pub(super) fn permutation(mut number: u64, length: usize) -> Vec<usize> {
    let mut rest: Vec<usize> = (0..length).collect();
    let take = |left: usize| {
        let each: u64 = (1..left as u64).product();
        let index = (number / each) as usize;
        number %= each;
        rest.remove(index)
    };
    (1..=length).rev().map(take).collect()
}

fn permutation_number(order: &[usize]) -> u64 {
    let smaller_later =
        |place: usize| order[place + 1..].iter().filter(|later| **later < order[place]).count() as u64;
    (0..order.len()).fold(0, |number, place| number * (order.len() - place) as u64 + smaller_later(place))
}

impl Axis {
    /// `writable` are the roundings that the formula can be made to call.
    pub fn new(knob: Knob, writable: &[Rounding]) -> Self {
        let (mut roundings, mut fixed) = (Vec::new(), None);
        let (grid, start) = match &knob.settings {
            KnobSettings::Numbers { start, choices } => {
                fixed = as_fixed(choices, start);
                let grid = choices.count().min(1 << 62);
                (
                    grid,
                    choices
                        .position(&Cell::Number(start.clone()))
                        .map_or(grid, |position| position.min(grid)),
                )
            }
            KnobSettings::Options { start, options } => (options.len() as u64, *start as u64),
            KnobSettings::Orders { stages } => ((1..=stages.len() as u64).product(), 0),
            KnobSettings::Roundings { start } => {
                roundings
                    .extend(Rounding::ALL.into_iter().filter(|own| own == start || writable.contains(own)));
                (roundings.len() as u64, roundings.iter().take_while(|own| *own != start).count() as u64)
            }
        };
        Self { knob, grid, start, roundings, fixed }
    }

    /// For a range such as `0..1` that starts from a fraction, and was surely meant to have a step.
    pub fn warning(&self) -> Option<Problem> {
        let KnobSettings::Numbers { start, choices: Choices::Steps(steps) } = &self.knob.settings else {
            return None;
        };
        let message = format!("`{}` is tried only at whole steps", self.knob.name);
        (steps.step == Number::ONE && steps.count <= 3 && !start.is_whole())
            .then(|| Problem::new(message).help("give its range a step, as in 0..1 step 0.01").warning())
    }

    pub fn count(&self) -> u64 {
        self.grid.max(self.start + 1)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.knob.settings, KnobSettings::Numbers { .. })
    }

    pub fn stages(&self) -> Option<usize> {
        if let KnobSettings::Orders { stages } = &self.knob.settings { Some(stages.len()) } else { None }
    }

    pub fn rounding(&self, setting: u64) -> Option<Rounding> {
        self.roundings.get(setting as usize).copied()
    }

    pub fn number(&self, setting: u64) -> Option<Number> {
        let KnobSettings::Numbers { start, choices } = &self.knob.settings else { return None };
        if setting < self.grid { choices.nth(setting).number() } else { Some(start.clone()) }
    }

    /// The setting itself, or for a start off the grid the first one above it.
    pub fn on_grid(&self, setting: u64) -> u64 {
        if setting < self.grid {
            return setting;
        }
        let (mut low, mut high) = (0, self.grid - 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.number(middle) < self.number(setting) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn shifted(&self, setting: u64, by: i64) -> u64 {
        if by == 0 { setting } else { self.on_grid(setting).saturating_add_signed(by).min(self.grid - 1) }
    }

    /// The orders that one stage's move, or a swap of two, leads to.
    pub fn reorderings(&self, setting: u64) -> Vec<u64> {
        let length = self.knob.width();
        let order = permutation(setting, length);
        let changes = |(from, to): (usize, usize)| {
            let (mut moved, mut swapped) = (order.clone(), order.clone());
            let stage = moved.remove(from);
            moved.insert(to, stage);
            swapped.swap(from, to);
            [permutation_number(&moved), permutation_number(&swapped)]
        };
        let all = (0..length).flat_map(|from| (0..length).map(move |to| (from, to))).flat_map(changes);
        all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Breaks ties between changes: a plain fraction near the start, a common rounding, few stages moved.
    pub fn awkwardness(&self, setting: u64) -> f64 {
        match (self.number(setting), self.stages()) {
            _ if setting == self.start => 0.0,
            (Some(number), _) => {
                let away = self.on_grid(setting).abs_diff(self.on_grid(self.start)) as f64 / self.grid as f64;
                number.parts().map_or(50.0, |(_, denominator)| (denominator as f64).ln()) + away / 2.0
            }
            (_, Some(length)) => permutation(setting, length)
                .iter()
                .enumerate()
                .map(|(place, stage)| place.abs_diff(*stage) as f64)
                .sum(),
            _ => setting as f64 / self.grid as f64 + f64::from(matches!(self.knob.site, Site::Result(_))),
        }
    }

    /// A setting as the formula would spell it.
    pub fn spelling(&self, setting: u64, formula: &Formula) -> String {
        match &self.knob.settings {
            KnobSettings::Numbers { .. } => joined(self.number(setting), ""),
            KnobSettings::Options { options, .. } => {
                joined(formula.expression_at(options[setting as usize]), "")
            }
            KnobSettings::Roundings { .. } => self.roundings[setting as usize].name().to_owned(),
            KnobSettings::Orders { stages } => joined(
                permutation(setting, stages.len()).iter().map(|stage| formula.snippet(stages[*stage])),
                " |> ",
            ),
        }
    }

    pub fn columns(&self, settings: &[u64], model: Model) -> Vec<Lanes> {
        if let Some(length) = self.stages() {
            let orders: Vec<Vec<usize>> =
                settings.iter().map(|setting| permutation(*setting, length)).collect();
            return (0..length)
                .map(|place| Lanes::codes(orders.iter().map(|order| order[place] as i64).collect()))
                .collect();
        }
        vec![match self.fixed {
            Some([low, step, start, denominator]) => {
                let numerator = |setting: &u64| {
                    if *setting < self.grid {
                        low.wrapping_add(step.wrapping_mul(*setting as i64))
                    } else {
                        start
                    }
                };
                Lanes::from_fixed(settings.iter().map(numerator).collect(), denominator, model)
            }
            None if self.is_numeric() => Lanes::from_numbers(
                settings.iter().filter_map(|setting| self.number(*setting)).collect(),
                model,
                0,
            ),
            None => {
                let code = |setting: &u64| {
                    self.rounding(*setting).map_or(*setting as i64, |rounding| rounding as i64)
                };
                Lanes::codes(settings.iter().map(code).collect())
            }
        }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_has_its_own_number() {
        assert_eq!(permutation(0, 4), [0, 1, 2, 3]);
        assert!((0..120).all(|number| permutation_number(&permutation(number, 5)) == number));
    }
}
