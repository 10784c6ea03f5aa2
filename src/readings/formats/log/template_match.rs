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

    /// Whether a flag's words are a remark by themselves in a part of the line that the template skips, as they are
    /// when the game prints its remarks in another order. In `Not Critical!` and `Critical Mass` they are not.
    fn has_elsewhere(&self, words: &str) -> bool {
        let flags = || self.template.names().filter_map(|name| self.template.flag_text(name)).map(str::trim);
        let is_unclaimed = |span: Range<usize>| {
            let before =
                self.line[..span.start].strip_suffix('-').unwrap_or(self.line[..span.start].trim_end());
            let after = self.line[span.end..].strip_prefix('-').unwrap_or(self.line[span.end..].trim_start());
            let continues_phrase = words.starts_with(char::is_alphabetic)
                && before.ends_with(char::is_alphabetic)
                && !flags().any(|flag| before.ends_with(flag));
            let starts_phrase = words.ends_with(char::is_alphabetic)
                && after.starts_with(char::is_alphabetic)
                && !flags().any(|flag| after.starts_with(flag));
            let mut groups = self.captures.iter().skip(1).flatten();
            !continues_phrase
                && !starts_phrase
                && groups.all(|group| group.end() <= span.start || span.end <= group.start())
        };
        self.is_alone
            && self.line.match_indices(words).any(|(start, _)| is_unclaimed(start..start + words.len()))
            && words.contains(char::is_alphabetic)
            && !self.template.has_in_fixed_text(words)
    }

    /// A number at either end of the template cannot be told from its neighbour, as in `1 234`. The problem comes
    /// with its span.
    pub fn doubtful_number(&self) -> Option<(Problem, Range<usize>)> {
        let (span, help) = self.doubtful_start().or_else(|| self.doubtful_end())?;
        let problem =
            Problem::new(format!("{} could be one number or two", quoted(&self.line[span.clone()])));
        Some((problem.help(help), span))
    }

    fn doubtful_start(&self) -> Option<(Range<usize>, String)> {
        const DIGITS_IN_GROUP: usize = 3;
        let name = self.template.names().next().filter(|name| self.template.starts_with_value(name))?;
        let number = self.captures.get(1)?;
        let before = self.line[..number.start()].strip_suffix([' ', '\u{202f}'])?;
        let word_before = before.rsplit(' ').next()?;
        let digit_count = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let may_be_one_number = digit_count(number.as_str()) == DIGITS_IN_GROUP
            && (1..=DIGITS_IN_GROUP).contains(&word_before.len())
            && digit_count(word_before) == word_before.len();
        let help = || format!("start the template with the words that come before {{{name}}}");
        may_be_one_number.then(|| (before.len() - word_before.len()..number.end(), help()))
    }

    fn doubtful_end(&self) -> Option<(Range<usize>, String)> {
        let name = self.template.names().last().filter(|name| self.template.ends_with_value(name))?;
        let number = self.captures.iter().last()??;
        let has_word_after = self.line[number.end()..].trim_start().starts_with(char::is_alphabetic);
        let help = || format!("end the template with the words that come after {{{name}}}");
        (has_word_after && number.as_str().contains(' ')).then(|| (number.range(), help()))
    }
}
