//! The preview of a grid, whose headings are values of an input.

use super::first_rows::Preview;
use super::guess::identifier;
use super::wanted::{Wanted, is_column_of};
use crate::headers::{
    HeadingRole, NumberedHeading, UNNAMED_FIRST_COLUMN, cells_under, heading_roles, split_corner,
};
use crate::rows::{is_word_for_try, split_number};
use engine::base::names::{fold_name, tidy, trim};

/// What the cells of a grid are called until somebody names them.
pub const UNNAMED_OUTPUT: &str = "value";
/// What its headings are called if they are bare numbers.
const UNNAMED_HEADINGS: &str = "column";
/// `Level 1, Level 2` are values of an input, although `Hit 1, Hit 2` are tries.
const WORDS_FOR_LEVEL: [&str; 8] = ["l", "lv", "lvl", "level", "rank", "tier", "stage", "star"];

impl Preview {
    /// If the table looks like a grid, a name for the input whose values its headings are.
    pub fn suggested_across(&self) -> Option<String> {
        let example = NumberedHeading::shared_by_most(&self.names)?;
        let after = trim(example.after).strip_prefix(['x', '×']).unwrap_or(example.after);
        let word = [example.before, after].into_iter().find(|text| text.contains(char::is_alphabetic));
        let Some(word) = word else {
            let corner = split_corner(&self.names[self.first_column]);
            return Some(corner.map_or(UNNAMED_HEADINGS.to_owned(), |(_, columns)| identifier(columns)));
        };
        let name = identifier(word);
        let is_try = |column: usize| {
            let is_alike = |(stem, _): (&str, u32)| fold_name(&identifier(stem)) == fold_name(&name);
            split_number(&self.names[column]).is_some_and(is_alike) && self.try_stem(column).is_some()
        };
        let are_tries = is_word_for_try(&name) || (0..self.names.len()).any(is_try);
        (!are_tries || WORDS_FOR_LEVEL.contains(&fold_name(&name).as_str())).then_some(name)
    }

    /// Makes a row of each cell of the grid, with columns for `across` and for the output.
    pub(super) fn unfold(&mut self, across: &str, wanted: &Wanted) {
        let output = wanted.outputs.first().map_or(UNNAMED_OUTPUT, |output| &output.name);
        self.name_first_column(across, wanted);
        let is_input = |column: usize| column == self.first_column || wanted.has_input(&self.names[column]);
        let named = (0..self.names.len()).filter(|column| !self.names[*column].is_empty());
        let (inputs, others): (Vec<usize>, Vec<usize>) = named.partition(|column| is_input(*column));
        let headings: Vec<String> = others.iter().map(|column| self.names[*column].clone()).collect();
        let first_rows = cells_under(&others, self.rows.iter().cloned());
        let roles = heading_roles(&headings, &first_rows, &|word| wanted.field_called(word).is_some());
        let columns =
            others.into_iter().zip(headings).zip(roles).filter(|(_, role)| *role == HeadingRole::Value);
        let (values, headings): (Vec<usize>, Vec<String>) = columns.map(|(column, _)| column).unzip();
        self.keep_readings(&|name| headings.iter().any(|heading| heading == name));

        let are_numbers = NumberedHeading::shared_by_most(&headings).is_some();
        let mut rows = Vec::new();
        for row in &self.rows {
            let cell = |column: &usize| row.get(*column).cloned().unwrap_or_default();
            for (column, heading) in values.iter().zip(&headings) {
                let numbered = NumberedHeading::of(heading).filter(|_| are_numbers);
                let value = numbered.map_or(heading.as_str(), |numbered| numbered.number);
                rows.push(inputs.iter().map(cell).chain([value.to_owned(), cell(column)]).collect());
            }
        }
        self.rows = rows;
        self.names = inputs
            .iter()
            .map(|column| self.names[*column].clone())
            .chain([across.to_owned(), output.to_owned()])
            .collect();
        self.named_by_user = self.names.iter().map(|name| tidy(name)).collect();
        self.computed.clear();
        self.first_column = 0;
    }

    /// A first column with no heading is the one input that has no other column.
    fn name_first_column(&mut self, across: &str, wanted: &Wanted) {
        let corner = &mut self.names[self.first_column];
        if let Some((rows, _)) = split_corner(corner).filter(|_| !wanted.has_input(corner)) {
            *corner = rows.to_owned();
        }
        if !corner.is_empty() && fold_name(corner) != fold_name(across) && !wanted.has_output(corner) {
            return;
        }
        let has_column = |input: &&_| {
            self.names.iter().map(String::as_str).chain([across]).any(|name| is_column_of(input, name))
        };
        let missing: Vec<_> = wanted.inputs.iter().filter(|input| !has_column(input)).collect();
        self.names[self.first_column] =
            if let [only] = missing[..] { &only.name } else { UNNAMED_FIRST_COLUMN }.to_owned();
    }
}
