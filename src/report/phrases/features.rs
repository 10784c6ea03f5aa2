//! Features, which are the table rows, arms and branches of a formula that a reading may or may not use.

use crate::formats::terminal::{DIM, PLAIN, Screen};
use engine::base::advice::flag_hint;
use engine::base::wording::with_commas;
use research::Feature;
use serde::Serialize;
use std::io;

const FEATURES_SHOWN: usize = 100;

/// A piece of a formula, with the step or function that it is in, if any.
pub fn code_in(code: &str, owner: Option<&str>) -> String {
    match owner {
        Some(owner) => format!("`{code}` in {owner}"),
        None => code.to_owned(),
    }
}

pub fn is_table_row(feature: &Feature) -> bool {
    feature.owner.is_none()
}

fn name(feature: &Feature) -> String {
    code_in(&feature.text, feature.owner.as_deref())
}

/// ``the branch `0` in bleed``, or a table's row by its name.
pub fn in_words(feature: &Feature) -> String {
    if is_table_row(feature) { name(feature) } else { format!("the branch {}", name(feature)) }
}

/// A branch such as `0` is hard to find by its text, so it gets its line too.
pub fn with_place(feature: &Feature) -> String {
    if is_table_row(feature) {
        in_words(feature)
    } else {
        format!("{} ({})", in_words(feature), feature.place)
    }
}

pub fn show(screen: &mut Screen, features: &[Feature]) -> io::Result<()> {
    for feature in features.iter().take(FEATURES_SHOWN) {
        screen.text(PLAIN, 2, &with_place(feature))?;
    }
    if features.len() > FEATURES_SHOWN {
        let more = with_commas(features.len() - FEATURES_SHOWN);
        screen.text(
            DIM,
            2,
            &format!("… and {more} more.{}", flag_hint(" Add --format json to list them all.")),
        )?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct FeatureJson<'a> {
    kind: &'static str,
    name: String,
    file: &'a str,
    line: Option<u64>,
}

pub fn to_json(features: &[Feature]) -> Vec<FeatureJson<'_>> {
    features
        .iter()
        .map(|feature| FeatureJson {
            kind: if is_table_row(feature) { "row" } else { "branch" },
            name: name(feature),
            file: &feature.place.file,
            line: feature.place.line,
        })
        .collect()
}
