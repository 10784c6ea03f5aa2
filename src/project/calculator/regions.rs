//! Joins the solutions of `solve` into a few regions, such as "STR 100..104 or 110, with DEF 30..32".

use engine::schema::Choices;
use indexmap::IndexMap;

/// Neighbouring values of one input, given as the indexes of the first and the last among the input's choices.
type Stretch = (u64, u64);

/// Some stretches for each ranged input. Every combination of their values is a solution.
pub type Region = Vec<Vec<Stretch>>;

/// `numbers` are the numbers of the combinations that are solutions, in rising order. `ranges` has the choices of each
/// ranged input, and the first of those changes most slowly from one number to the next.
pub fn regions(numbers: &[u64], ranges: &[Choices]) -> Vec<Region> {
    let Some((first_input, later_inputs)) = ranges.split_first() else {
        return if numbers.is_empty() { Vec::new() } else { vec![Region::new()] };
    };
    // Values of the first input belong together if they leave the same regions for the later inputs.
    let numbers_per_value = Choices::combinations(later_inputs);
    let mut stretches_by_later_regions: IndexMap<Vec<Region>, Vec<Stretch>> = IndexMap::new();
    for with_one_value in numbers.chunk_by(|a, b| a / numbers_per_value == b / numbers_per_value) {
        let index = with_one_value[0] / numbers_per_value % first_input.count();
        let stretches = stretches_by_later_regions.entry(regions(with_one_value, later_inputs)).or_default();
        match stretches.last_mut() {
            Some((_, last)) if *last + 1 == index => *last = index,
            _ => stretches.push((index, index)),
        }
    }

    let mut joined = Vec::new();
    for (later_regions, stretches) in stretches_by_later_regions {
        for mut region in later_regions {
            region.insert(0, stretches.clone());
            joined.push(region);
        }
    }
    joined
}
