//! Grouping lines by their shape, and joining the shapes that differ only in a name or a remark.

use super::tokens::{Class, Token, is_row_of_cells, tokens_of};
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

/// Only the commonest shapes are compared with each other, and only short lines have one.
const MOST_SHAPES_JOINED: usize = 1500;
const MOST_SHAPES_GIVEN_FLAGS: usize = 200;
const MOST_TOKENS_IN_LINE: usize = 150;
/// Four words, and the spaces between them.
const MOST_TOKENS_IN_NAME: usize = 7;
const MOST_TOKENS_IN_FLAG: usize = 10;
/// Two lines that differ in a plain word are two kinds, as with `gold` and `health`. With this many, the word varies.
const FEWEST_WORDS_THAT_VARY: usize = 3;

/// A few remarks are each a flag. So many are more likely names in brackets.
const FEWEST_REMARKS_THAT_VARY: usize = 7;

/// What two lines of one shape have in common at one token.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Text(String),
    Any(Class),
}

/// One token of a shape.
#[derive(Clone)]
pub(super) struct Piece {
    pub class: Class,
    /// The text, if every line has the same.
    pub text: Option<String>,
}

/// Text that only some lines of a shape have.
#[derive(Clone)]
pub(super) struct Remark {
    /// The index of the piece that it comes before.
    pub position: usize,
    pub text: String,
}

#[derive(Clone)]
pub(super) struct Shape {
    keys: Vec<Key>,
    pub pieces: Vec<Piece>,
    pub remarks: Vec<Remark>,
    pub count: usize,
    pub example: String,
}

/// The shapes of the lines that hold numbers, from the commonest.
pub(super) fn shapes_of(lines: &[String]) -> Vec<Shape> {
    let mut shapes = gathered(lines.iter().filter_map(|line| Shape::of(line)));
    shapes.truncate(MOST_SHAPES_JOINED);
    // Going from the left makes a line's subject a name before its verb can be taken for one.
    let longest = shapes.iter().map(|shape| shape.keys.len()).max().unwrap_or(0);
    for position in 0..longest {
        shapes = with_names_at(position, shapes);
    }
    shapes.truncate(MOST_SHAPES_GIVEN_FLAGS);
    with_remarks(shapes)
}

/// Joins equal shapes, and sorts them from the commonest.
fn gathered(shapes: impl Iterator<Item = Shape>) -> Vec<Shape> {
    let mut by_keys: IndexMap<Vec<Key>, Shape> = IndexMap::new();
    for shape in shapes {
        match by_keys.get_mut(&shape.keys) {
            Some(same) => same.absorb(shape.pieces.iter(), shape.count),
            None => _ = by_keys.insert(shape.keys.clone(), shape),
        }
    }
    let mut shapes: Vec<Shape> = by_keys.into_values().collect();
    shapes.sort_by_key(|shape| Reverse(shape.count));
    shapes
}

/// The keys before some words, and those after them.
type Surroundings<'k> = (&'k [Key], &'k [Key]);

/// Finds the names that no capital gives away. Shapes that are the same but for a few words at this position get a
/// name there.
fn with_names_at(position: usize, mut shapes: Vec<Shape>) -> Vec<Shape> {
    let mut groups: IndexMap<Surroundings, Vec<(usize, Range<usize>)>> = IndexMap::new();
    for (index, shape) in shapes.iter().enumerate() {
        for end in position + 1..=shape.keys.len().min(position + MOST_TOKENS_IN_NAME) {
            if shape.could_be_name(position..end) {
                groups
                    .entry((&shape.keys[..position], &shape.keys[end..]))
                    .or_default()
                    .push((index, position..end));
            }
        }
    }
    groups.sort_by_cached_key(|(_, after), _| Reverse(after.len()));
    let mut names: IndexMap<usize, Range<usize>> = IndexMap::new();
    for mut members in groups.into_values().filter(|members| members.len() > 1) {
        members.retain(|(index, _)| !names.contains_key(index));
        let phrases: Vec<&[Key]> =
            members.iter().map(|(index, span)| &shapes[*index].keys[span.clone()]).collect();
        let has_known_name = phrases.iter().any(|phrase| **phrase == [Key::Any(Class::Name)]);
        let first_words: HashSet<_> = phrases.iter().map(|phrase| phrase.first()).collect();
        let last_words: HashSet<_> = phrases.iter().map(|phrase| phrase.last()).collect();
        let are_remarks =
            members.iter().all(|(index, span)| shapes[*index].pieces[span.start].class == Class::Remark);
        let fewest = if are_remarks { FEWEST_REMARKS_THAT_VARY } else { FEWEST_WORDS_THAT_VARY };
        if has_known_name || first_words.len().min(last_words.len()) >= fewest {
            names.extend(members);
        }
    }
    if names.is_empty() {
        return shapes;
    }
    for (index, span) in names {
        shapes[index].make_name(span);
    }
    gathered(shapes.into_iter())
}

/// Makes one shape of two if one is the other with a remark, such as ` Critical!`, put in.
fn with_remarks(mut shapes: Vec<Shape>) -> Vec<Shape> {
    shapes.sort_by_key(|shape| shape.keys.len());
    let mut joined: Vec<Shape> = Vec::new();
    for shape in shapes {
        let found =
            joined.iter().enumerate().find_map(|(index, plain)| Some((index, shape.remark_beyond(plain)?)));
        let Some((index, span)) = found else {
            joined.push(shape);
            continue;
        };
        let plain = &mut joined[index];
        let text: String =
            shape.pieces[span.clone()].iter().filter_map(|piece| piece.text.as_deref()).collect();
        // Two remarks in a row are no third one.
        let is_known = plain.remarks.iter().any(|remark| text.contains(remark.text.trim()));
        if !is_known && !plain.could_be_end_of_name(span.start, &text) {
            plain.remarks.push(Remark { position: span.start, text });
        }
        plain.absorb(shape.pieces[..span.start].iter().chain(&shape.pieces[span.end..]), shape.count);
    }
    joined.sort_by_key(|shape| Reverse(shape.count));
    joined
}

impl Shape {
    fn of(line: &str) -> Option<Self> {
        let tokens = tokens_of(line);
        if tokens.len() > MOST_TOKENS_IN_LINE || !tokens.iter().any(|token| token.class == Class::Number) {
            return None;
        }
        // In a row of cells only the first says what kind it is. Any other may hold a number in one row and `nil` in the next.
        let first_comma = tokens.iter().position(|token| token.text == ",").filter(|_| is_row_of_cells(line));
        let key = |(index, token): (usize, &Token)| match token.class {
            Class::Word | Class::Number if first_comma.is_some_and(|comma| index > comma) => {
                Key::Any(Class::Name)
            }
            Class::Word | Class::Mark | Class::Remark => Key::Text(token.text.clone()),
            class => Key::Any(class),
        };
        Some(Self {
            keys: tokens.iter().enumerate().map(key).collect(),
            pieces: tokens
                .into_iter()
                .map(|Token { class, text }| Piece { class, text: Some(text) })
                .collect(),
            remarks: Vec::new(),
            count: 1,
            example: line.to_owned(),
        })
    }

    fn absorb<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece>, count: usize) {
        self.count += count;
        for (piece, other) in self.pieces.iter_mut().zip(pieces) {
            if piece.text != other.text {
                piece.text = None;
            }
            if piece.class != other.class {
                piece.class = Class::Name;
            }
        }
    }

    fn could_be_name(&self, span: Range<usize>) -> bool {
        let (before, inside, after) =
            (&self.pieces[..span.start], &self.pieces[span.clone()], &self.pieces[span.end..]);
        let classes: Vec<Class> = inside.iter().map(|piece| piece.class).collect();
        let is_phrase = match classes[..] {
            [Class::Name | Class::Remark] | [Class::Name, Class::Space, Class::Number] => true,
            [Class::Space, ..] | [.., Class::Space] => false,
            // Words that stand beside many names, as `critically` does, are no part of them.
            _ => inside.iter().all(|piece| match piece.class {
                Class::Name => piece.text.is_some() && self.count >= FEWEST_WORDS_THAT_VARY,
                class => matches!(class, Class::Word | Class::Space),
            }),
        };
        // With two names in a row, nothing would show where the first ends.
        let is_name = |piece: Option<&Piece>| piece.is_some_and(|piece| piece.class == Class::Name);
        let is_no_space = |piece: &&Piece| piece.class != Class::Space;
        let keeps = |class: Class| before.iter().chain(after).any(|piece| piece.class == class);
        is_phrase
            && !is_name(before.iter().rfind(is_no_space))
            && !is_name(after.iter().find(is_no_space))
            && keeps(Class::Word)
            && keeps(Class::Number)
    }

    /// Whether plain words that stand beside a name that varies are part of it, as in `Goblin archer`. A word such as
    /// `critically` is not.
    fn could_be_end_of_name(&self, position: usize, text: &str) -> bool {
        let is_no_space = |piece: &&Piece| piece.class != Class::Space;
        let neighbours = [
            self.pieces[..position].iter().rfind(is_no_space),
            self.pieces[position..].iter().find(is_no_space),
        ];
        neighbours.into_iter().flatten().any(|piece| piece.class == Class::Name && piece.text.is_none())
            && text.chars().all(|c| c.is_alphanumeric() || c == ' ')
            && !text.trim_end().ends_with("ly")
            && !text.to_lowercase().contains("crit")
    }

    fn make_name(&mut self, span: Range<usize>) {
        let text = self.pieces[span.clone()].iter().map(|piece| piece.text.as_deref()).collect();
        self.pieces.splice(span.clone(), [Piece { class: Class::Name, text }]);
        self.keys.splice(span, [Key::Any(Class::Name)]);
    }

    /// If this shape is `plain` with a remark put in, the remark's pieces.
    fn remark_beyond(&self, plain: &Self) -> Option<Range<usize>> {
        let length = self.keys.len() - plain.keys.len();
        if !(1..=MOST_TOKENS_IN_FLAG).contains(&length) {
            return None;
        }
        let is_same = |(a, b): &(&Key, &Key)| a == b;
        let same_at_start = self.keys.iter().zip(&plain.keys).take_while(is_same).count();
        let same_at_end = self.keys.iter().rev().zip(plain.keys.iter().rev()).take_while(is_same).count();
        let is_remark = |span: &Range<usize>| {
            let pieces = &self.pieces[span.clone()];
            let is_fixed = |piece: &Piece| {
                piece.text.is_some() && !matches!(piece.class, Class::Number | Class::Skipped)
            };
            pieces.iter().all(is_fixed) && pieces.iter().any(|piece| piece.class != Class::Space)
        };
        (plain.keys.len() - same_at_end..=same_at_start).map(|start| start..start + length).find(is_remark)
    }
}
