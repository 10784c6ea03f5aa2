//! Names for files. A name on a page may be any text, even a path that leads out of the project.

use engine::base::names::{caseless, continues_identifier};
use std::collections::HashMap;

/// File systems allow 255 bytes, and a character may take 4.
const LONGEST_NAME: usize = 60;

/// A name that a suite or a version can have, and that has no special meaning in a path or a pattern.
pub fn plain_name(name: &str) -> String {
    let plain = |c: char| if continues_identifier(c) || "-.+ ()".contains(c) { c } else { '-' };
    let name: String = name.chars().map(plain).take(LONGEST_NAME).collect();
    match name.trim_matches(['.', '-', ' ']) {
        "" => "unnamed".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// The names in one folder, without their case. Each has the number of times that it was asked for.
#[derive(Default)]
pub struct FileNames(HashMap<String, usize>);

impl FileNames {
    /// The plain name, with a number after it if it is taken.
    pub fn unique(&mut self, name: &str) -> String {
        let mut name = plain_name(name);
        loop {
            let count = self.0.entry(caseless(&name)).or_default();
            *count += 1;
            if *count == 1 {
                return name;
            }
            name = format!("{name}-{count}");
        }
    }
}
