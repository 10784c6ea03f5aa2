//! What an xlsx format code says of how a number is shown.
//!
//! A code has sections with `;` between them, each for some of the numbers. In `[>=1000]0.0,"K";0.00`, the first is
//! for numbers from 1000 on, and the second for the rest.

use crate::formats::workbook::values::NumberDisplay;
use engine::base::pattern::pattern;
use regex::Regex;
use std::cmp::Ordering;
use std::sync::LazyLock;

/// Matches text in quotes, an escaped or padding character, a currency, or a colour.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)"[^"]*"|[\\_*].|\[\$[^\]]*\]|\[[a-z]{3,}\s*\d*\]"#));
/// Captures the signs and the number of a condition such as `[>=1000]`.
static CONDITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([<>=]+)\s*([^\]]+)\]"));
/// Captures the places that are always shown. A comma beside them means that the number is shown in thousands.
static DECIMALS: LazyLock<Regex> = LazyLock::new(|| pattern(r",?\.(0*)[0#?]*,?"));

/// The signs of a section that is for every number.
const ANY_NUMBER: &str = "<=>";

pub(super) struct NumberFormat {
    sections: Vec<Section>,
}

/// The section is for the numbers that compare with `limit` as one of its `signs` says.
struct Section {
    signs: String,
    limit: f64,
    display: NumberDisplay,
}

impl NumberFormat {
    pub fn new(code: &str) -> Self {
        // A decoration leaves a space, so that `0.00"x"` is not taken for a bare number.
        let code = DECORATION.replace_all(code, " ").to_lowercase();
        // A section with `@` is for text.
        let section_codes: Vec<&str> = code.split(';').filter(|section| !section.contains('@')).collect();
        // A section with no condition compares the number with 0, in a way that depends on its position.
        let default_signs: &[&str] = match section_codes[..] {
            [_] => &[ANY_NUMBER],
            [first, _] if CONDITION.is_match(first) => &[ANY_NUMBER, ANY_NUMBER],
            [_, _] => &[">=", "<"],
            _ => &[">", "<", ANY_NUMBER],
        };
        let sections = section_codes.iter().zip(default_signs).map(|(code, signs)| Section::new(code, signs));
        Self { sections: sections.collect() }
    }

    pub fn display_of(&self, value: f64) -> NumberDisplay {
        let section = self.sections.iter().find(|section| section.is_for(value));
        section.map_or(NumberDisplay::Plain, |section| section.display)
    }
}

impl Section {
    fn new(code: &str, default_signs: &str) -> Self {
        let display = display_of_section(&CONDITION.replace(code, ""));
        match CONDITION.captures(code) {
            Some(condition) => {
                Self { signs: condition[1].to_owned(), limit: condition[2].parse().unwrap_or(0.0), display }
            }
            None => Self { signs: default_signs.to_owned(), limit: 0.0, display },
        }
    }

    fn is_for(&self, value: f64) -> bool {
        let sign = match value.partial_cmp(&self.limit) {
            Some(Ordering::Less) => '<',
            Some(Ordering::Greater) => '>',
            _ => '=',
        };
        self.signs.contains(sign)
    }
}

fn display_of_section(code: &str) -> NumberDisplay {
    let places = match DECIMALS.captures(code) {
        Some(decimals) if !decimals[0].contains(',') => decimals[1].len(),
        _ => 0,
    };
    if code.contains('%') {
        NumberDisplay::Percent(places)
    } else if code.contains("e+") {
        NumberDisplay::Scientific(places)
    } else if code.replace(']', "").contains("h:m") && !code.contains('s') {
        NumberDisplay::HoursAndMinutes
    } else if places == 0 {
        NumberDisplay::Plain
    } else if code == format!("0.{}", "0".repeat(places)) {
        NumberDisplay::FixedPlaces(places)
    } else {
        NumberDisplay::Amount(places)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_places_are_those_of_the_section_that_shows_the_value() {
        for (code, value, display) in [
            ("General", 2.5, NumberDisplay::Plain),
            ("0.00", 2.5, NumberDisplay::FixedPlaces(2)),
            ("0.00\"x\"", 2.5, NumberDisplay::Amount(2)),
            ("0.0\\%", 2.5, NumberDisplay::Amount(1)),
            ("0.0%;[Red]-0.00%", -0.5, NumberDisplay::Percent(2)),
            ("[>=1000]0.00,\"K\";0.00", 12.5, NumberDisplay::FixedPlaces(2)),
            ("[>=1000]0.00,\"K\";0.00", 1250.0, NumberDisplay::Plain),
            ("[>=1000]0.00,\"K\";0.00", -1.0, NumberDisplay::FixedPlaces(2)),
            ("0.0#,,\"M\"", 8.5e6, NumberDisplay::Plain),
            ("#,##0,.0\"k\"", 8.5e6, NumberDisplay::Plain),
            ("[$kr.-406] #,##0.00", 2.5, NumberDisplay::Amount(2)),
            ("0;-0.00", 25.0, NumberDisplay::Plain),
            ("0.0;-0.00;0;@", 0.0, NumberDisplay::Plain),
            ("0.00E+00", 25.0, NumberDisplay::Scientific(2)),
            ("[h]:mm", 0.5, NumberDisplay::HoursAndMinutes),
            ("[$-409]h:mm;@", 0.5, NumberDisplay::HoursAndMinutes),
        ] {
            assert_eq!(NumberFormat::new(code).display_of(value), display, "{code}");
        }
    }
}
