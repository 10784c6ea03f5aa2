//! Writing a shape as a template, with a name for each part that varies.

use super::shapes::{Piece, Shape};
use super::tokens::Class;
use crate::preview::guess::identifier;
use engine::base::names::fold_name;
use engine::base::wording::column_letters;
use engine::schema::REMARK_COLUMNS;

/// These say nothing about the number beside them.
const SMALL_WORDS: [&str; 19] = [
    "a", "an", "and", "at", "by", "for", "from", "has", "now", "in", "is", "of", "on", "or", "the", "to",
    "was", "with", "you",
];

pub(super) struct WrittenShape {
    pub text: String,
    /// The names that take numbers.
    pub numbers: Vec<String>,
    /// The first of those whose number varies.
    pub likeliest_output: Option<String>,
}

pub(super) fn write_template(shape: &Shape) -> WrittenShape {
    let mut written = WrittenShape { text: String::new(), numbers: Vec::new(), likeliest_output: None };
    let mut names = Names::default();
    for position in 0..=shape.pieces.len() {
        for remark in shape.remarks.iter().filter(|remark| remark.position == position) {
            let name = names.unused(&flag_name(&remark.text));
            written.text += &format!("{{{name}?{}}}", with_braces_doubled(&remark.text));
        }
        let Some(piece) = shape.pieces.get(position) else { break };
        match (piece.class, &piece.text) {
            (Class::Skipped, _) => written.text += "{}",
            (Class::Number, text) => {
                let name = names.unused(&number_name(&shape.pieces, position));
                written.text += &format!("{{{name}}}");
                if text.is_none() && written.likeliest_output.is_none() {
                    written.likeliest_output = Some(name.clone());
                }
                written.numbers.push(name);
            }
            (_, Some(text)) => written.text += &with_braces_doubled(text),
            (_, None) => {
                let follows_possessive = ["'s ", "’s "].iter().any(|ending| written.text.ends_with(ending));
                let roles: &[&str] = if follows_possessive { &["action"] } else { &["actor", "target"] };
                let role = roles.iter().find(|role| !names.has(role)).unwrap_or(&"other");
                written.text += &format!("{{{}}}", names.unused(role));
            }
        }
    }
    written
}

fn with_braces_doubled(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// Players say "crit" for every form of that word.
fn flag_name(remark: &str) -> String {
    let name = identifier(&remark.to_lowercase());
    if name.contains("crit") {
        "crit".to_owned()
    } else if remark.contains(char::is_alphabetic) {
        name
    } else {
        "marked".to_owned()
    }
}

/// The word after the number, as in `5 damage` and `5 Fire damage`, or else the one before it, as in `level: 5`.
fn number_name(pieces: &[Piece], position: usize) -> String {
    let word_of = |piece: &Piece| {
        let text = piece
            .text
            .as_deref()
            .filter(|_| matches!(piece.class, Class::Word | Class::Name))?
            .to_lowercase();
        (!SMALL_WORDS.contains(&text.as_str()) && text.starts_with(char::is_alphabetic))
            .then(|| identifier(&text))
    };
    let mut after =
        pieces[position + 1..].iter().filter(|piece| !matches!(piece.class, Class::Space | Class::Name));
    let mut before =
        pieces[..position].iter().rev().filter(|piece| !matches!(piece.class, Class::Space | Class::Mark));
    let name_after = || pieces.get(position + 2).filter(|piece| piece.class == Class::Name).and_then(word_of);
    let has_label = pieces[..position]
        .iter()
        .rfind(|piece| piece.class != Class::Space)
        .is_some_and(|piece| matches!(piece.text.as_deref(), Some(":" | "=")));
    let (after, before) =
        (after.next().and_then(word_of).or_else(name_after), before.next().and_then(word_of));
    if has_label { before.or(after) } else { after.or(before) }.unwrap_or_else(|| "amount".to_owned())
}

/// The names that a template has so far.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn has(&self, name: &str) -> bool {
        REMARK_COLUMNS.contains(&name) || self.0.iter().any(|taken| fold_name(taken) == fold_name(name))
    }

    /// A second `amount` is `amount_b`. With a number it would be taken for a further try.
    fn unused(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut count = 0;
        while self.has(&name) {
            count += 1;
            name = format!("{wanted}_{}", column_letters(count).to_lowercase());
        }
        self.0.push(name.clone());
        name
    }
}
