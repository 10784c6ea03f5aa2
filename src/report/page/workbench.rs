//! Where a page finds the workbench.

use std::str::FromStr;

/// A path from the page to the workbench. It cannot lead to another host, since the page hands its data to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkbenchAddress(String);

impl WorkbenchAddress {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for WorkbenchAddress {
    type Err = String;

    fn from_str(path: &str) -> Result<Self, String> {
        // Browsers read `\` as `/` and skip tabs, so it is not enough to refuse `//` and `:`.
        let is_plain_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if path.split('/').all(is_plain_name) {
            return Ok(Self(path.to_owned()));
        }
        Err("write a relative path from the page, such as theorycheck.html or ../tools/theorycheck.html; \
             its names may have only letters, digits, `-`, `_` and `.`"
            .to_owned())
    }
}
