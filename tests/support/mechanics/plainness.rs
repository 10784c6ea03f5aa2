//! How long a formula is, as a reader would count it.

use regex::Regex;

pub struct Length {
    significant_digits: usize,
    operations: usize,
}

fn significant_digits(text: &str) -> usize {
    let numbers = Regex::new(r"\b\d[\d.]*\b").unwrap();
    let digits = |number: &str| number.replace('.', "").trim_matches('0').len().max(1);
    numbers.find_iter(&text.replace("..", " ")).map(|number| digits(number.as_str())).sum()
}

impl Length {
    pub fn of(formula: &str, tables: impl Iterator<Item = String>) -> Self {
        let code = Regex::new(r#"(?m)#.*$|^table .*$|"[^"]*""#).unwrap().replace_all(formula, "");
        let operations = Regex::new(r"//|=>|[=!<>]=|[-+*/%^<>\[]|\b(?:if|and|or|not|for)\b|\w\(").unwrap();
        Self {
            significant_digits: significant_digits(&code)
                + tables.map(|table| significant_digits(&table)).sum::<usize>(),
            operations: operations.find_iter(&code).count(),
        }
    }

    pub fn is_plain_beside(&self, truth: &Self) -> bool {
        let is_within = |found: usize, truth: usize| 2 * found <= 3 * truth + 8;
        is_within(self.significant_digits, truth.significant_digits)
            && is_within(self.operations, truth.operations)
    }
}
