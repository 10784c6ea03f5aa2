//! Bands of an input that each have their own rule. A rule is found on a window of rows, and then holds for as far
//! around the window as it is exact.

use super::stretches::smooth_stretches;
use crate::columns::Samples;
use crate::constants::Gap;
use crate::parts::merged;
use crate::polish::{Candidate, misses};
use crate::rounding::with_narrow_roundings;
use crate::search::{QUICK, Solution, Solver, best_of};
use crate::shapes::Vocabulary;
use crate::tree::{Mode, Op, Tree, free, input, length_in_bits, product, sum, tangle_bits};
use std::ops::Range;

const MOST_ROWS: usize = 1000;
const MOST_BANDS: usize = 10;
const FEWEST_ROWS: usize = 5;
/// A rule that is longer than this for each row that it explains is only those rows in another form.
const MOST_BITS_PER_ROW: f64 = 5.0;
/// A band goes on past a miss only if more than this many exact rows follow.
const ROWS_TO_OUTWEIGH_A_MISS: i32 = 3;
const NEAR_DISTANCE: f64 = 1.5;
/// Where nothing shows the ends of a band, windows of these sizes are tried.
const WINDOWS: [usize; 2] = [13, 26];
/// The search gives up after this many windows in a row that have no rule.
const MOST_FAILURES: usize = 5;

struct Band {
    rows: Range<usize>,
    rule: Tree,
}

struct Bands {
    /// In the order of the input.
    samples: Samples,
    column: usize,
    /// In the order of their rows.
    found: Vec<Band>,
}

/// A formula with a rule for each band of this column. None unless the bands cover nearly all the rows.
pub fn in_bands(solver: &mut Solver, samples: &Samples, column: usize) -> Option<Solution> {
    let levels = &samples.columns[column].values;
    let mut order: Vec<usize> = (0..samples.len().min(MOST_ROWS)).collect();
    order.sort_by(|a, b| levels[*a].total_cmp(&levels[*b]));
    let mut bands = Bands { samples: samples.select(&order), column, found: Vec::new() };
    if samples.number_columns().len() == 1 {
        bands.try_smooth_stretches(solver);
    }
    bands.fill_gaps(solver)?;
    bands.fill_short_gaps(solver);

    let rules: Vec<Tree> = bands.found.iter().map(|band| band.rule.clone()).collect();
    let thresholds = bands.thresholds()?;
    let choose = |mut rules: Vec<Tree>| {
        let last = rules.remove(thresholds.len());
        let below = thresholds.iter().zip(rules).rev();
        below.fold(last, |above, (threshold, rule)| {
            Tree::new(Op::Threshold(*threshold), [input(column), rule, above])
        })
    };
    let tree = solver.best_polished(samples, merged(&rules, samples, &choose), Mode::Mending)?.tree;
    Some(Solution { samples: samples.clone(), tree, mode: Mode::Mending })
}

impl Bands {
    fn levels(&self) -> &[f64] {
        &self.samples.columns[self.column].values
    }

    /// The stretches of rows that no band has.
    fn gaps(&self) -> Vec<Range<usize>> {
        let starts = [0].into_iter().chain(self.found.iter().map(|band| band.rows.end));
        let ends = self.found.iter().map(|band| band.rows.start).chain([self.samples.len()]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }

    fn try_smooth_stretches(&mut self, solver: &mut Solver) {
        let mut stretches = smooth_stretches(self.levels(), &self.samples.seen, self.samples.grid);
        stretches.sort_by_key(|stretch| std::cmp::Reverse(stretch.rows.len()));
        let mut failures = 0;
        for stretch in stretches {
            let windows = self
                .gaps()
                .into_iter()
                .map(|gap| gap.start.max(stretch.rows.start)..gap.end.min(stretch.rows.end));
            let Some(window) = windows.max_by_key(Range::len).filter(|window| window.len() >= FEWEST_ROWS)
            else {
                continue;
            };
            let term = |exponent: usize| product([free(0.0), input(self.column).power(exponent as f64)]);
            let top = stretch.degree;
            let polynomials =
                [sum([term(top), term(top - 1)]), sum([term(top), term(0)]), sum((0..=top).map(term))];
            failures += usize::from(!self.try_window(solver, window, &polynomials));
            if failures >= MOST_FAILURES {
                return;
            }
        }
    }

    /// None if a gap is left that could hold a band.
    fn fill_gaps(&mut self, solver: &mut Solver) -> Option<()> {
        while let Some(gap) = self.gaps().into_iter().find(|gap| gap.len() >= FEWEST_ROWS) {
            let mut windows = Vec::new();
            for size in WINDOWS.into_iter().filter(|size| *size < gap.len()) {
                windows.extend([gap.start..gap.start + size, gap.end - size..gap.end]);
            }
            if !self.found.is_empty() {
                windows.push(gap.clone());
            }
            let has_band =
                windows.into_iter().take(MOST_FAILURES).any(|window| self.try_window(solver, window, &[]));
            if !has_band || self.found.len() > MOST_BANDS {
                return None;
            }
        }
        Some(())
    }

    /// Even two rows can show a rule, if their values are long and the other bands hint at its shape.
    fn fill_short_gaps(&mut self, solver: &mut Solver) {
        let hints: Vec<Tree> = self.found.iter().map(|band| band.rule.clone()).collect();
        for gap in self.gaps().into_iter().filter(|gap| gap.len() > 1) {
            let bits_seen: f64 = self.samples.seen[gap.clone()]
                .iter()
                .map(|seen| libm::log2(1.0 + seen.abs() / self.samples.grid))
                .sum();
            let rows = self.samples.filtered(|row| gap.contains(&row));
            let with_another_constant =
                solver.grow(&rows, Mode::Mending, Vocabulary::Arithmetic, &hints, QUICK / 2.0).best;
            if let Some(best) = best_of([with_another_constant, solver.line(&rows, &hints, QUICK / 2.0)])
                && best.miss_count == 0
                && length_in_bits(&best.tree, &rows) < bits_seen
            {
                self.add(Band { rows: gap, rule: Mode::Fresh.tidied(&best.tree) });
            }
        }
    }

    fn add(&mut self, band: Band) {
        self.found.insert(self.found.partition_point(|other| other.rows.start < band.rows.start), band);
    }

    /// Returns whether a band was found.
    fn try_window(&mut self, solver: &mut Solver, window: Range<usize>, hints: &[Tree]) -> bool {
        let Some(gap) = self.gaps().into_iter().find(|gap| gap.contains(&window.start)) else { return false };
        let mut hints: Vec<Tree> =
            hints.iter().chain(self.found.iter().map(|band| &band.rule)).cloned().collect();
        let Some(mut band) = self.band_from(solver, window, &gap, &hints) else { return false };
        // A rule from few rows may be right only near them, so a wider window is tried for as long as that gains.
        while self.ends_at_a_near_miss(&band, &gap) {
            let more = band.rows.len() / 4 + 1;
            hints.push(band.rule.clone());
            let wider =
                band.rows.start.saturating_sub(more).max(gap.start)..(band.rows.end + more).min(gap.end);
            match self.band_from(solver, wider, &gap, &hints) {
                Some(longer) if self.worth(&longer) > self.worth(&band) => band = longer,
                _ => break,
            }
        }
        let is_worth_it = band.rows.len() >= FEWEST_ROWS && self.worth(&band) > 0.0;
        if is_worth_it {
            self.add(band);
        }
        is_worth_it
    }

    /// A far miss shows another band, which a wider window would only bend the rule to.
    fn ends_at_a_near_miss(&self, band: &Band, gap: &Range<usize>) -> bool {
        let is_next = |row: usize| gap.contains(&row) && (row + 1 == band.rows.start || row == band.rows.end);
        misses(&band.rule, &self.samples)
            .iter()
            .any(|miss| is_next(miss.row) && miss.distance <= NEAR_DISTANCE)
    }

    fn worth(&self, band: &Band) -> f64 {
        MOST_BITS_PER_ROW * band.rows.len() as f64
            - length_in_bits(&band.rule, &self.samples)
            - tangle_bits(&band.rule)
    }

    fn band_from(
        &self,
        solver: &mut Solver,
        window: Range<usize>,
        gap: &Range<usize>,
        hints: &[Tree],
    ) -> Option<Band> {
        let rows = &self.samples.filtered(|row| window.contains(&row));
        let mut best_in = |vocabulary| {
            solver.grow(rows, Mode::Fresh, vocabulary, &Solver::seeds(rows, hints), QUICK / 2.0).best
        };
        let mut best = best_in(Vocabulary::Arithmetic);
        if !best.as_ref().is_some_and(|best| best.solves(rows)) {
            // A rule that has a limit or a threshold is two bands.
            let is_one_band =
                |best: &Candidate| !best.tree.has(|op| matches!(op, Op::Min | Op::Max | Op::Threshold(_)));
            best = best_of([best, best_in(Vocabulary::Everything).filter(is_one_band)]);
        }
        let rule = Mode::Fresh.tidied(&with_narrow_roundings(&best?.tree, rows, &[]));
        let mut scores = vec![1; self.samples.len()];
        misses(&rule, &self.samples).iter().for_each(|miss| scores[miss.row] = -ROWS_TO_OUTWEIGH_A_MISS);
        Some(Band { rows: best_run(&scores, gap.clone()), rule })
    }

    /// None unless there are two bands or more.
    fn thresholds(&self) -> Option<Vec<f64>> {
        let levels = self.levels();
        let between = |pair: &[Band]| {
            let above = levels[pair[1].rows.start];
            let below = levels[..pair[0].rows.end].iter().copied().rfind(|level| *level < above)?;
            Some(Gap { below, above }.plainest_threshold())
        };
        self.found
            .windows(2)
            .map(between)
            .collect::<Option<Vec<f64>>>()
            .filter(|thresholds| !thresholds.is_empty())
    }
}

/// The run of rows whose scores have the greatest sum.
fn best_run(scores: &[i32], rows: Range<usize>) -> Range<usize> {
    let (mut best, mut best_total) = (rows.start..rows.start, 0);
    let (mut start, mut total) = (rows.start, 0);
    for row in rows {
        total += scores[row];
        if total <= 0 {
            (start, total) = (row + 1, 0);
        } else if total > best_total {
            (best, best_total) = (start..row + 1, total);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_goes_past_a_mistake_and_stops_at_a_lucky_hit() {
        assert_eq!(best_run(&[-3, 1, 1, 1, 1, -3, 1, 1, 1, 1, -3, -3, 1], 0..13), 1..10);
    }
}
