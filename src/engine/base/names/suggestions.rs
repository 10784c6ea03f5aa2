//! Finding the name that a misspelt one was meant to be.

use super::folding::fold_name;

/// Comparing two names takes the product of their lengths, so longer ones are not compared.
const MAX_NAME_CHARS: usize = 100;
const MAX_CANDIDATE_BYTES: usize = 400;
/// A name may have one typing mistake in this many characters.
const CHARS_PER_MISTAKE: usize = 3;
/// The fewest characters that count as an abbreviation, as `cri` does for `critical`.
const MIN_ABBREVIATION_CHARS: usize = 3;
/// A longer list of names would be too much to read in a message.
const MAX_NAMES_LISTED: usize = 24;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = fold_name(name);
    if name.chars().count() > MAX_NAME_CHARS {
        return None;
    }
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= MAX_CANDIDATE_BYTES)
        .filter_map(|candidate| Some((distance_if_close(&name, &fold_name(candidate))?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// The edit distance between two folded names, if one could be a misspelling or an abbreviation of the other.
fn distance_if_close(name: &str, candidate: &str) -> Option<usize> {
    let name_length = name.chars().count();
    let candidate_length = candidate.chars().count();
    let shorter = name_length.min(candidate_length);
    let longer = name_length.max(candidate_length);
    // Every name of one letter is one mistake away from every other.
    let mistakes_allowed = if shorter <= 1 { 0 } else { (longer / CHARS_PER_MISTAKE).max(1) };
    let distance = strsim::osa_distance(name, candidate);
    let is_abbreviation =
        shorter >= MIN_ABBREVIATION_CHARS && (name.starts_with(candidate) || candidate.starts_with(name));
    (distance <= mistakes_allowed || is_abbreviation).then_some(distance)
}

/// Help for a name that is none of the candidates: "did you mean", or else all of them if they are few.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(name, candidates.iter().copied()) {
        Some(near) => Some(format!("did you mean `{near}`?")),
        None if (1..=MAX_NAMES_LISTED).contains(&candidates.len()) => {
            Some(format!("choose from {}", candidates.join(", ")))
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(closest("SRT", ["DEF", "STR"]), Some("STR"));
        assert_eq!(closest("critcal", ["crit", "element"]), Some("crit"));
        assert_eq!(closest("date", ["crit", "element"]), None);
    }
}
