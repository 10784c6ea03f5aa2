//! Reading a template's text.

use engine::base::names::{fold_name, tidy};
use engine::base::wording::quoted;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    /// Text that the line must have.
    Fixed(String),
    /// `{name}`
    Value(String),
    /// `{}`
    Skip,
    /// `{name?text}`
    Flag { name: String, text: String },
}

#[derive(Clone, Debug)]
pub struct Template {
    text: String,
    pub(super) parts: Vec<Part>,
}

impl Template {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of its values and flags, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Value(name) | Part::Flag { name, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    /// The text that makes this flag true, or `None` if the name is no flag.
    pub fn flag_text(&self, wanted: &str) -> Option<&str> {
        self.parts.iter().find_map(|part| match part {
            Part::Flag { name, text } if name == wanted => Some(text.as_str()),
            _ => None,
        })
    }

    pub(crate) fn has_in_fixed_text(&self, text: &str) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Fixed(fixed) if fixed.contains(text)))
    }

    pub(crate) fn starts_with_value(&self, wanted: &str) -> bool {
        matches!(self.parts.first(), Some(Part::Value(name)) if name == wanted)
    }

    pub(crate) fn ends_with_value(&self, wanted: &str) -> bool {
        matches!(self.parts.last(), Some(Part::Value(name)) if name == wanted)
    }

    fn check(&self) -> Result<(), String> {
        let names: Vec<&str> = self.names().collect();
        for (index, name) in names.iter().enumerate() {
            if names[..index].iter().any(|earlier| fold_name(earlier) == fold_name(name)) {
                return Err(format!(
                    "{} is in this template twice; write {{}} for a part that you do not need",
                    quoted(name)
                ));
            }
        }
        let without_flags: Vec<&Part> =
            self.parts.iter().filter(|part| !matches!(part, Part::Flag { .. })).collect();
        for pair in without_flags.windows(2) {
            if let [Part::Value(first), Part::Value(second)] = pair {
                return Err(format!(
                    "nothing shows where {{{first}}} ends and {{{second}}} starts; put the line's text between them"
                ));
            }
        }
        if !self.parts.iter().any(|part| matches!(part, Part::Fixed(_) | Part::Value(_))) {
            return Err(
                "this template would match every line; add some of the text that the game prints".to_owned()
            );
        }
        Ok(())
    }
}

impl std::str::FromStr for Template {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A log's lines are tidied in the same way.
        let text = tidy(text);
        if text.contains('\n') {
            return Err("a template is one line; use `context` for values from earlier lines".to_owned());
        }
        let mut parts = Vec::new();
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (fixed, after) = take_text(rest, false)?;
            parts.extend((!fixed.is_empty()).then_some(Part::Fixed(fixed)));
            rest = after;
            if let Some(inside) = rest.strip_prefix('{') {
                let (part, after) = take_field(inside)?;
                parts.push(part);
                rest = after;
            }
        }
        let template = Self { text, parts };
        template.check()?;
        Ok(template)
    }
}

/// Takes text up to the first brace that is not doubled.
fn take_text(mut rest: &str, is_in_flag: bool) -> Result<(String, &str), String> {
    let mut text = String::new();
    while let Some(brace) = rest.find(['{', '}']) {
        text += &rest[..brace];
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text += &rest[..1];
            rest = &rest[2..];
        } else if rest.starts_with('}') && !is_in_flag {
            return Err(
                "this template has a } that closes nothing; write }} for a brace in the line".to_owned()
            );
        } else {
            return Ok((text, rest));
        }
    }
    Ok((text + rest, ""))
}

/// `inside` starts just after a `{`.
fn take_field(inside: &str) -> Result<(Part, &str), String> {
    let unclosed =
        || "this template has a { that is never closed; write {{ for a brace in the line".to_owned();
    let (name, rest) = inside.split_at(inside.find(['?', '{', '}']).ok_or_else(unclosed)?);
    let name = name.trim().to_owned();
    if !name.is_empty() && !name.contains(char::is_alphabetic) {
        return Err(format!("{} cannot name a value; write a word, as in {{damage}}", quoted(&name)));
    }
    let Some(flag) = rest.strip_prefix('?') else {
        let rest = rest.strip_prefix('}').ok_or_else(unclosed)?;
        return Ok((if name.is_empty() { Part::Skip } else { Part::Value(name) }, rest));
    };
    let (text, rest) = take_text(flag, true)?;
    let rest = rest.strip_prefix('}').ok_or_else(unclosed)?;
    if name.is_empty() || text.trim().is_empty() {
        return Err("a flag needs a name and the text that makes it true, as in {crit? Critical!}".to_owned());
    }
    Ok((Part::Flag { name, text }, rest))
}
