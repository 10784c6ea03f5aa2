//! One thing that may vary: a param, a table's cell, a rounding or a pipeline's order.

use super::orders::{nth_order, order_count, orders_next_to};
use crate::small_changes::roundings_to_swap_in;
use engine::base::problem::Problem;
use engine::base::wording::joined;
use engine::formula::{Formula, Knob, KnobSettings, Lanes, Site};
use engine::number::{Number, NumberModel, Rounding};
use engine::schema::{Cell, Choices};
use num_integer::Integer;

/// A longer range is cut off here, so that settings and their differences fit in an `i64`.
const LARGEST_GRID: u64 = 1 << 62;
/// A range of whole steps with no more values than this was probably meant to have a finer step.
const SUSPICIOUSLY_FEW_VALUES: u64 = 3;
/// The awkwardness of a fraction whose parts do not fit in machine integers. It is more than that of any that do.
const AWKWARDNESS_OF_A_HUGE_FRACTION: f64 = 50.0;

/// A knob of the compiled formula, with its settings numbered from 0. Those settings are its grid.
///
/// For `param k = 2.5 in 1..4`, the settings 0 to 3 stand for 1 to 4. The start lies off the grid, and is setting 4.
pub struct Axis {
    pub knob: Knob,
    pub grid_size: u64,
    /// The setting that the formula is written with.
    pub start: u64,
    /// For a rounding, the one that each setting stands for.
    roundings: Vec<Rounding>,
    even_steps: Option<EvenSteps>,
}

/// An evenly spaced range as numerators over one denominator, which is the quickest way to fill a column.
#[derive(Clone, Copy)]
struct EvenSteps {
    low: i64,
    step: i64,
    start: i64,
    denominator: i64,
}

impl EvenSteps {
    /// None for a list, and for a range whose numerators do not all fit in machine integers.
    fn new(choices: &Choices, start: &Number) -> Option<Self> {
        let Choices::Steps(steps) = choices else { return None };
        let mut denominator = 1_i64;
        for number in [&steps.low, &steps.step, start] {
            let (_, bottom) = number.small_parts()?;
            denominator = (denominator / denominator.gcd(&bottom)).checked_mul(bottom)?;
        }
        let numerator = |number: &Number| (number * &denominator.into()).to_i64();
        let even_steps = Self {
            low: numerator(&steps.low)?,
            step: numerator(&steps.step)?,
            start: numerator(start)?,
            denominator,
        };
        let far_end_fits = numerator(&steps.nth(steps.count)).is_some();
        far_end_fits.then_some(even_steps)
    }
}

impl Axis {
    /// `writable` are the roundings that the formula can be made to call.
    pub fn new(knob: Knob, writable: &[Rounding]) -> Self {
        let mut roundings = Vec::new();
        let mut even_steps = None;
        let grid_size;
        let start_setting;
        match &knob.settings {
            KnobSettings::Numbers { start, choices } => {
                even_steps = EvenSteps::new(choices, start);
                grid_size = choices.count().min(LARGEST_GRID);
                let position = choices.position(&Cell::Number(start.clone()));
                start_setting = position.map_or(grid_size, |position| position.min(grid_size));
            }
            KnobSettings::Options { start, options } => {
                grid_size = options.len() as u64;
                start_setting = *start as u64;
            }
            KnobSettings::Orders { stages } => {
                grid_size = order_count(stages.len());
                start_setting = 0;
            }
            KnobSettings::Roundings { start } => {
                roundings.push(Rounding::Keep);
                roundings.extend(roundings_to_swap_in());
                roundings.retain(|rounding| rounding == start || writable.contains(rounding));
                grid_size = roundings.len() as u64;
                start_setting = roundings.iter().take_while(|rounding| *rounding != start).count() as u64;
            }
        }
        Self { knob, grid_size, start: start_setting, roundings, even_steps }
    }

    /// Warns of a range such as `0..1` that starts from a fraction, and so was surely meant to have a step.
    pub fn warning(&self) -> Option<Problem> {
        let KnobSettings::Numbers { start, choices: Choices::Steps(steps) } = &self.knob.settings else {
            return None;
        };
        if steps.step != Number::ONE || steps.count > SUSPICIOUSLY_FEW_VALUES || start.is_whole() {
            return None;
        }
        let problem = Problem::new(format!(
            "`{}` is tried only in steps of 1, although its value is not a whole number",
            self.knob.name
        ));
        Some(
            problem
                .help("to try the values in between, give its range a smaller step, as in 0..1 step 0.01")
                .into_warning(),
        )
    }

    /// How many settings there are, with a start that lies off the grid.
    pub fn setting_count(&self) -> u64 {
        self.grid_size.max(self.start + 1)
    }

    pub fn last_on_grid(&self) -> u64 {
        self.grid_size - 1
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.knob.settings, KnobSettings::Numbers { .. })
    }

    pub fn is_order(&self) -> bool {
        matches!(self.knob.settings, KnobSettings::Orders { .. })
    }

    /// The rounding that a setting stands for, if this is a rounding.
    pub fn rounding(&self, setting: u64) -> Option<Rounding> {
        self.roundings.get(setting as usize).copied()
    }

    /// The number that a setting stands for, if this is a number.
    pub fn number(&self, setting: u64) -> Option<Number> {
        let KnobSettings::Numbers { start, choices } = &self.knob.settings else { return None };
        if setting < self.grid_size { choices.nth(setting).number() } else { Some(start.clone()) }
    }

    /// For a pipeline, the stage that comes at each place under this setting.
    pub fn order(&self, setting: u64) -> Vec<usize> {
        nth_order(setting, self.knob.width())
    }

    /// For a pipeline, the settings that moving one stage or swapping two leads to.
    pub fn reorderings(&self, setting: u64) -> Vec<u64> {
        orders_next_to(setting, self.knob.width())
    }

    /// The setting itself. For a start that lies off the grid, the first setting above it, or else the last.
    pub fn on_grid(&self, setting: u64) -> u64 {
        if setting < self.grid_size {
            return setting;
        }
        let mut low = 0;
        let mut high = self.last_on_grid();
        while low < high {
            let middle = low.midpoint(high);
            if self.number(middle) < self.number(setting) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The setting this many steps further along, stopping at the ends of the grid.
    pub fn shifted(&self, setting: u64, steps: i64) -> u64 {
        if steps == 0 {
            return setting;
        }
        self.on_grid(setting).saturating_add_signed(steps).min(self.last_on_grid())
    }

    /// Breaks ties between changes. It is low for a plain fraction near the start, a common rounding, or an order
    /// that moves few stages.
    pub fn awkwardness(&self, setting: u64) -> f64 {
        if setting == self.start {
            return 0.0;
        }
        if let Some(number) = self.number(setting) {
            let steps_away = self.on_grid(setting).abs_diff(self.on_grid(self.start));
            let share_away = steps_away as f64 / self.grid_size as f64;
            let of_fraction = match number.small_parts() {
                Some((_, denominator)) => (denominator as f64).ln(),
                None => AWKWARDNESS_OF_A_HUGE_FRACTION,
            };
            return of_fraction + share_away / 2.0;
        }
        if self.is_order() {
            let order = self.order(setting);
            return order.iter().enumerate().map(|(place, stage)| place.abs_diff(*stage) as f64).sum();
        }
        let adds_a_rounding = matches!(self.knob.site, Site::Result(_));
        setting as f64 / self.grid_size as f64 + f64::from(adds_a_rounding)
    }

    /// A setting as the formula would spell it.
    pub fn spelling(&self, setting: u64, formula: &Formula) -> String {
        match &self.knob.settings {
            KnobSettings::Numbers { .. } => {
                self.number(setting).map(|number| number.to_string()).unwrap_or_default()
            }
            KnobSettings::Options { options, .. } => {
                formula.expression_at(options[setting as usize]).map(ToString::to_string).unwrap_or_default()
            }
            KnobSettings::Roundings { .. } => self.roundings[setting as usize].name().to_owned(),
            KnobSettings::Orders { stages } => {
                joined(self.order(setting).into_iter().map(|stage| formula.snippet(stages[stage])), " |> ")
            }
        }
    }

    /// These settings as the compiled formula takes them: one column, or for a pipeline one for each place.
    pub fn columns(&self, settings: &[u64], model: NumberModel) -> Vec<Lanes> {
        if self.is_order() {
            let orders: Vec<Vec<usize>> = settings.iter().map(|setting| self.order(*setting)).collect();
            let stages_at =
                |place: usize| Lanes::codes(orders.iter().map(|order| order[place] as i64).collect());
            return (0..self.knob.width()).map(stages_at).collect();
        }
        if self.is_numeric() {
            return vec![self.number_column(settings, model)];
        }
        let code =
            |setting: &u64| self.rounding(*setting).map_or(*setting as i64, |rounding| rounding as i64);
        vec![Lanes::codes(settings.iter().map(code).collect())]
    }

    fn number_column(&self, settings: &[u64], model: NumberModel) -> Lanes {
        let Some(EvenSteps { low, step, start, denominator }) = self.even_steps else {
            let numbers = settings.iter().filter_map(|setting| self.number(*setting)).collect();
            return Lanes::from_numbers(numbers, model, 0);
        };
        let numerator = |setting: &u64| {
            if *setting < self.grid_size {
                low.wrapping_add(step.wrapping_mul(*setting as i64))
            } else {
                start
            }
        };
        Lanes::from_fixed(settings.iter().map(numerator).collect(), denominator, model)
    }
}
