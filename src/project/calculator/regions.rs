//! The solutions of `solve`, joined into ranges.

use engine::schema::Choices;

/// For each ranged input, stretches of its choices by their first and last index.
pub type Region = Vec<Vec<(u64, u64)>>;

/// Sorted combination numbers as few regions, by joining neighbours whose remaining inputs agree.
pub fn regions(numbers: &[u64], ranges: &[Choices]) -> Vec<Region> {
    let Some((own, rest)) = ranges.split_first() else { return vec![Vec::new(); numbers.len().min(1)] };
    let stride = Choices::combinations(rest);
    let mut groups: indexmap::IndexMap<Vec<Region>, Vec<(u64, u64)>> = indexmap::IndexMap::new();
    for group in numbers.chunk_by(|a, b| a / stride == b / stride) {
        let index = group[0] / stride % own.count();
        let stretches = groups.entry(regions(group, rest)).or_default();
        match stretches.last_mut() {
            Some((_, last)) if *last + 1 == index => *last = index,
            _ => stretches.push((index, index)),
        }
    }
    groups
        .into_iter()
        .flat_map(|(inner, stretches)| {
            inner.into_iter().map(move |inner| [vec![stretches.clone()], inner].concat())
        })
        .collect()
}
