//! What an xlsx format code, such as `[>=1000]0.0,"K";0.00`, says of how a number is shown.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use super::cells::Shown;
use engine::base::pattern::pattern;

/// Text in quotes, an escaped or padding character, a currency, or a colour.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)"[^"]*"|[\\_*].|\[\$[^\]]*\]|\[[a-z]{3,}\s*\d*\]"#));
static CONDITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([<>=]+)\s*([^\]]+)\]"));
/// The places that are always shown, and a comma beside them if the number is shown in thousands or millions.
static DECIMALS: LazyLock<Regex> = LazyLock::new(|| pattern(r",?\.(0*)[0#?]*,?"));

/// A part of the code, for the numbers that compare with `limit` as `signs` says.
struct Section {
    signs: String,
    limit: f64,
    shown: Shown,
}

pub(super) struct NumberFormat(Vec<Section>);

impl NumberFormat {
    pub fn new(code: &str) -> Self {
        // A label leaves a space, so that `0.00"x"` is not taken for a bare number.
        let code = LABEL.replace_all(code, " ").to_lowercase();
        let parts: Vec<&str> = code.split(';').filter(|part| !part.contains('@')).collect();
        let usual_signs: &[&str] = match parts.len() {
            1 => &["<=>"],
            2 if CONDITION.is_match(parts[0]) => &["<=>", "<=>"],
            2 => &[">=", "<"],
            _ => &[">", "<", "<=>"],
        };
        let section = |(part, usual): (&&str, &&str)| {
            let (signs, limit) = match CONDITION.captures(part) {
                Some(condition) => (condition[1].to_owned(), condition[2].parse().unwrap_or(0.0)),
                None => (usual.to_string(), 0.0),
            };
            Section { signs, limit, shown: shown_by(&CONDITION.replace(part, "")) }
        };
        Self(parts.iter().zip(usual_signs).map(section).collect())
    }

    pub fn shown(&self, value: f64) -> Shown {
        let takes = |section: &&Section| {
            section.signs.contains(match value.partial_cmp(&section.limit) {
                Some(Ordering::Less) => '<',
                Some(Ordering::Greater) => '>',
                _ => '=',
            })
        };
        self.0.iter().find(takes).map_or(Shown::Plain, |section| section.shown)
    }
}

fn shown_by(section: &str) -> Shown {
    let places = match DECIMALS.captures(section) {
        Some(decimals) if !decimals[0].contains(',') => decimals[1].len(),
        _ => 0,
    };
    if section.contains('%') {
        Shown::Percent(places)
    } else if section.contains("e+") {
        Shown::Scientific(places)
    } else if section.replace(']', "").contains("h:m") && !section.contains('s') {
        Shown::HoursAndMinutes
    } else if places == 0 {
        Shown::Plain
    } else if section == format!("0.{}", "0".repeat(places)) {
        Shown::Places(places)
    } else {
        Shown::Amount(places)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_places_are_those_of_the_section_that_shows_the_value() {
        for (code, value, shown) in [
            ("General", 2.5, Shown::Plain),
            ("0.00", 2.5, Shown::Places(2)),
            ("0.00\"x\"", 2.5, Shown::Amount(2)),
            ("0.0\\%", 2.5, Shown::Amount(1)),
            ("0.0%;[Red]-0.00%", -0.5, Shown::Percent(2)),
            ("[>=1000]0.00,\"K\";0.00", 12.5, Shown::Places(2)),
            ("[>=1000]0.00,\"K\";0.00", 1250.0, Shown::Plain),
            ("[>=1000]0.00,\"K\";0.00", -1.0, Shown::Places(2)),
            ("0.0#,,\"M\"", 8.5e6, Shown::Plain),
            ("#,##0,.0\"k\"", 8.5e6, Shown::Plain),
            ("[$kr.-406] #,##0.00", 2.5, Shown::Amount(2)),
            ("0;-0.00", 25.0, Shown::Plain),
            ("0.0;-0.00;0;@", 0.0, Shown::Plain),
            ("0.00E+00", 25.0, Shown::Scientific(2)),
            ("[h]:mm", 0.5, Shown::HoursAndMinutes),
            ("[$-409]h:mm;@", 0.5, Shown::HoursAndMinutes),
        ] {
            assert_eq!(NumberFormat::new(code).shown(value), shown, "{code}");
        }
    }
}
