//! Finding the even steps that some measured values lie on.

use research::{median, quick_log2};
use std::f64::consts::{LOG2_E, TAU};

/// The values span at most this many steps.
const MOST_STEPS: f64 = 1500.0;
/// The scan tries this many spacings for each further step across the values.
const TRIES_PER_STEP: f64 = 16.0;
const MOST_VALUES_SCANNED: usize = 60;
/// No value is taken to be known more closely than this share of a step, since the scan is no finer.
const LEAST_DEVIATION: f64 = 0.03;
/// One value that is badly measured costs no more than this.
const MOST_BITS_LOST: f64 = 4.0;
/// A rounding biases each value a little, so they may lie many of their deviations off the lattice.
const MOST_TYPICAL_DEVIATIONS: f64 = 40.0;
pub const EFFORT_OF_A_SCAN: u64 = (MOST_STEPS * TRIES_PER_STEP) as u64 * MOST_VALUES_SCANNED as u64 * 40;

#[derive(Clone, Copy)]
pub struct Measured {
    pub value: f64,
    pub deviation: f64,
}

/// The values `spacing * (whole + phase)`.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub spacing: f64,
    pub phase: f64,
    /// The bits saved by telling the values as whole numbers.
    pub gain: f64,
}

impl Lattice {
    /// The lattice that gains most. None if the values lie on none.
    pub fn of(values: &[Measured]) -> Option<Self> {
        let all = || values.iter().map(|measured| measured.value);
        let range = all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min);
        if !range.is_normal() {
            return None;
        }
        let scanned = &values[..values.len().min(MOST_VALUES_SCANNED)];
        let steps = (TRIES_PER_STEP as u32..(MOST_STEPS * TRIES_PER_STEP) as u32)
            .map(|tries| f64::from(tries) / TRIES_PER_STEP);
        let best = steps
            .map(|steps| Self::with_spacing(scanned, range / steps, steps))
            .max_by(|a, b| a.gain.total_cmp(&b.gain))?;
        // One wild value makes all the others look as if they lay on one step.
        let best = best.refined(values);
        let deviations = |measured: &Measured| {
            (measured.value - best.spacing * (best.whole(measured.value) + best.phase)).abs()
                / measured.deviation
        };
        (median(&values.iter().map(deviations).collect::<Vec<_>>()) <= MOST_TYPICAL_DEVIATIONS)
            .then_some(best)
    }

    pub fn whole(self, value: f64) -> f64 {
        (value / self.spacing - self.phase).round()
    }

    fn with_spacing(values: &[Measured], spacing: f64, steps: f64) -> Self {
        let deviation = |measured: &Measured| (measured.deviation / spacing).max(LEAST_DEVIATION);
        let (mut across, mut up) = (0.0, 0.0);
        for measured in values {
            let (sine, cosine) = libm::sincos(TAU * (measured.value / spacing).fract());
            across += cosine / deviation(measured).powi(2);
            up += sine / deviation(measured).powi(2);
        }
        let mut lattice =
            Self { spacing, phase: libm::atan2(up, across) / TAU, gain: -2.0 * libm::log2(steps) };
        for measured in values {
            let distance = measured.value / spacing - lattice.phase - lattice.whole(measured.value);
            let saved = -quick_log2(TAU.sqrt() * deviation(measured));
            if saved > 0.0 {
                lattice.gain +=
                    (saved - LOG2_E / 2.0 * (distance / deviation(measured)).powi(2)).max(-MOST_BITS_LOST);
            }
        }
        lattice
    }

    /// The straight line through the values and their whole numbers.
    fn refined(self, values: &[Measured]) -> Self {
        let mean = |of: &dyn Fn(f64) -> f64| {
            values.iter().map(|measured| of(measured.value)).sum::<f64>() / values.len() as f64
        };
        let (mean_whole, mean_value) = (mean(&|value| self.whole(value)), mean(&|value| value));
        let spacing = mean(&|value| (self.whole(value) - mean_whole) * value)
            / mean(&|value| (self.whole(value) - mean_whole).powi(2));
        let phase = mean_value / spacing - mean_whole;
        if spacing.is_normal() { Self { spacing, phase: phase - phase.round(), ..self } } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_found_under_an_unknown_scale() {
        let wholes = [109.0, 279.0, 164.0, 233.0, 216.0, 312.0, 155.0, 292.0, 268.0, 207.0, 338.0, 186.0];
        let measured = wholes
            .map(|whole: f64| Measured { value: 0.0137 * (whole + 0.03 * whole.sin()), deviation: 0.0004 });
        let lattice = Lattice::of(&measured).unwrap();
        assert_eq!(measured.map(|measured| lattice.whole(measured.value)), wholes);
    }
}
