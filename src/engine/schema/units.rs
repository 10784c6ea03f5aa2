//! What may be written beside a number's digits: a unit, as in `14.3m`, or a magnitude, as in `12k`.

use crate::base::names::trim;
use crate::base::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// Each letter, with the power of ten that it stands for.
const MAGNITUDES: [(char, i64); 5] = [('k', 3), ('K', 3), ('M', 6), ('B', 9), ('T', 12)];

/// Whether the text ends as `12k` does. It need not be a number, since `4K` and `2B` may be names.
pub fn has_magnitude(text: &str) -> bool {
    text.ends_with(MAGNITUDES.map(|(letter, _)| letter))
}

/// Splits `8.5M` into `8.5` and the exponent 6. A letter that is the field's unit is not taken for a magnitude.
pub(super) fn split_magnitude<'a>(text: &'a str, unit: Option<&str>) -> (&'a str, i64) {
    for (letter, exponent) in MAGNITUDES {
        if let Some(digits) = text.strip_suffix(letter)
            && !unit.is_some_and(|unit| unit.eq_ignore_ascii_case(&letter.to_string()))
        {
            return (trim(digits), exponent);
        }
    }
    (text, 0)
}

/// The letters after a number or the currency sign beside it, as in `14.3m` and `$120`. A magnitude is not a unit.
pub fn unit_of(cell: &str) -> Option<&str> {
    static WITH_UNIT: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[0-9](?:[0-9.,' ]*[0-9])?";
        // A wiki shows a game's currency with a template, as in `500 {{gold}}`.
        let icon = r"\{\{[\p{L} ]+\}\}";
        let currency_first = format!(r"(\p{{Sc}}|{icon}) ?-?{number}[kKMBT]?");
        let unit_last = format!(r"{number} ?([\p{{L}}\p{{Sc}}°×][\p{{L}}/]*|{icon})");
        pattern(&format!("^[-+−]?(?:{currency_first}|{unit_last})$"))
    });
    let groups = WITH_UNIT.captures(cell)?;
    let unit = groups.get(1).or(groups.get(2))?.as_str();
    let is_mistyped_digit = unit.chars().all(|letter| "OoIl".contains(letter));
    let is_magnitude = unit.len() == 1 && has_magnitude(unit);
    (!is_mistyped_digit && !is_magnitude).then_some(unit)
}

/// Takes the unit off `14.3m`, `$120` or `-$120`. The result is `None` if the text does not have that unit.
pub(super) fn without_unit(text: &str, unit: &str) -> Option<String> {
    let unsigned = text.trim_start_matches(['-', '+', '−']);
    let sign = &text[..text.len() - unsigned.len()];
    let digits = unsigned.strip_suffix(unit).or(unsigned.strip_prefix(unit))?;
    Some([sign, trim(digits)].concat())
}
