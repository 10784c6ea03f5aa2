//! What one match of a template holds.

use crate::templates::Template;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use regex::Captures;
use std::ops::Range;

pub(super) enum Captured<'t> {
    Value(&'t str),
    Flag(bool),
}

pub(super) struct TemplateMatch<'m, 't> {
    pub template: &'m Template,
    pub captures: &'m Captures<'t>,
    pub line: &'t str,
    /// Whether the line has no other match, so that a flag's text anywhere in it belongs to this one.
    pub is_alone: bool,
}

impl<'m, 't> TemplateMatch<'m, 't> {
    /// What each of the template's names has.
    pub fn values(&self) -> impl Iterator<Item = (&'m str, Captured<'t>)> {
        self.template.names().zip(self.captures.iter().skip(1)).map(|(name, group)| {
            let captured = match self.template.flag_text(name) {
                Some(text) => Captured::Flag(group.is_some() || self.has_elsewhere(text.trim())),
                None => Captured::Value(group.map_or("", |group| group.as_str())),
            };
            (name, captured)
        })
    }

    /// Whether a flag's words stand in a part of the line that the template skips, as they do when the game prints
    /// its remarks in another order.
    fn has_elsewhere(&self, words: &str) -> bool {
        let is_unclaimed = |span: Range<usize>| {
            let is_whole_words = !self.line[..span.start].ends_with(char::is_alphanumeric)
                && !self.line[span.end..].starts_with(char::is_alphanumeric);
            let mut groups = self.captures.iter().skip(1).flatten();
            is_whole_words && groups.all(|group| group.end() <= span.start || span.end <= group.start())
        };
        self.is_alone
            && self.line.match_indices(words).any(|(start, _)| is_unclaimed(start..start + words.len()))
            && words.contains(char::is_alphabetic)
            && !self.template.has_in_fixed_text(words)
    }

    /// A template that starts with a number cannot tell `1 234` from a 1 and a 234. The problem comes with its span.
    pub fn doubtful_start(&self) -> Option<(Problem, Range<usize>)> {
        const DIGITS_IN_GROUP: usize = 3;
        let name = self.template.names().next().filter(|name| self.template.starts_with_value(name))?;
        let number = self.captures.get(1)?;
        let word_before = self.line[..number.start()].strip_suffix([' ', '\u{202f}'])?.rsplit(' ').next()?;
        let digit_count = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let may_be_one_number = digit_count(number.as_str()) == DIGITS_IN_GROUP
            && (1..=DIGITS_IN_GROUP).contains(&word_before.len())
            && digit_count(word_before) == word_before.len();
        may_be_one_number.then(|| {
            let both = format!("{word_before} {}", number.as_str());
            let problem = Problem::new(format!("{} could be one number or two", quoted(&both)))
                .help(format!("start the template with the words that come before {{{name}}}"));
            (problem, number.range())
        })
    }
}
