//! A project whose formula has an unknown: the DEF of each target.

use super::{Folder, SET, V1};

pub const UNKNOWN_DEF: &str = "unknown DEF in 1..200 by target\ndamage = (ATK - DEF) // 3";
pub const UNKNOWNS_CONFIG: &str = "[suites.hits]\ninputs = { target = { type = \"text\" }, ATK = { type = \"int\" } }\noutputs = { damage = {} }\n";

/// Each row has a target, an ATK and a damage.
pub fn unknowns_project(rows: &str) -> Folder {
    Folder::with(&[
        ("validate.toml", UNKNOWNS_CONFIG),
        (V1, UNKNOWN_DEF),
        (SET, &format!("target,ATK,damage\n{rows}")),
    ])
}

/// Twelve hits on a Rat whose DEF is 31, twelve on a Bat whose DEF is 70, and a last hit that fits neither.
pub fn two_targets_and_a_typo() -> Folder {
    let mut rows = String::new();
    for (target, defence) in [("Rat", 31), ("Bat", 70)] {
        for attack in (301..=334).step_by(3) {
            rows += &format!("{target},{attack},{}\n", (attack - defence) / 3);
        }
    }
    unknowns_project(&(rows + "Rat,400,100\n"))
}
