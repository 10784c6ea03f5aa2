//! The names of cells, by the rules of Excel, Google Sheets and LibreOffice together.

use std::collections::HashSet;

use crate::code::identifier;

const LONGEST: usize = 30;
const FUNCTIONS: &str = "abs and cos degrees radians exp find if iferror index int isblank islogical isna isnumber left ln log \
    lower match max min mod na not or pi right round rounddown roundup row sign sin sqrt substitute sum sumproduct tan trim";

#[derive(Default)]
pub(super) struct Names {
    /// In small letters.
    taken: HashSet<String>,
}

/// A spreadsheet takes `hp2` and `RC` for addresses.
fn is_address(name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_a1 =
        letters.len() < name.len() && letters.len() <= 3 && letters.chars().all(|c| c.is_ascii_alphabetic());
    is_a1 || name.chars().all(|c| c.is_ascii_digit() || "rc".contains(c))
}

/// Excel refuses any name that starts like `R1` or `RC1`, and Google Sheets any that starts with `true` or `false`.
fn starts_badly(name: &str) -> bool {
    let rest = name.trim_start_matches(['r', 'c']);
    rest.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("true") || name.starts_with("false")
}

impl Names {
    /// A name like `wanted` that a cell may have, and that no other has.
    pub fn reserve(&mut self, wanted: &str) -> String {
        let mut name = identifier(&wanted.chars().take(LONGEST).collect::<String>(), |_| false);
        if starts_badly(&name.to_lowercase()) {
            name.insert(0, '_');
        }
        while self.is_taken(&name.to_lowercase()) {
            name.push('_');
        }
        self.taken.insert(name.to_lowercase());
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || is_address(name) || FUNCTIONS.split(' ').any(|function| function == name)
    }
}
