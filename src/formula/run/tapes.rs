//! Hidden values. Each lane is one whole draw of a reading: it follows a tape of choices, takes the
//! first choice once the tape runs out, and notes what else it could have taken.

use super::roots::Roots;
use crate::formula::lanes::{Cause, Fault, Lanes, at, lists};
use crate::formula::types::Type;
use crate::number::{Model, Number};
use std::ops::Range;
use std::sync::Arc;

/// Lanes of one reading whose tapes differ only in their last choice.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub row: u32,
    /// The tape starts with these, and then this many first choices.
    pub(super) prefix: Option<Arc<[u32]>>,
    pub(super) zeros: u32,
    pub(super) choices: Range<u32>,
}

impl Group {
    /// One lane, which takes the first choice of every draw.
    pub fn first(row: usize) -> Self {
        Self { row: row as u32, prefix: None, zeros: 0, choices: 0..1 }
    }

    /// Lanes that stand for outcomes listed by something other than a formula.
    pub fn listed(row: usize, count: usize) -> Self {
        Self { choices: 0..count as u32, ..Self::first(row) }
    }

    pub(super) fn replaying(row: usize, tape: &[u32]) -> Self {
        Self { prefix: Some(tape.into()), ..Self::first(row) }
    }

    pub fn len(&self) -> usize {
        self.choices.len()
    }

    /// The choices of the lane at this offset. After them come first choices.
    pub fn tape(&self, offset: usize) -> Vec<u32> {
        let Some(prefix) = &self.prefix else { return Vec::new() };
        let zeros = std::iter::repeat_n(0, self.zeros as usize);
        prefix.iter().copied().chain(zeros).chain([self.choices.start + offset as u32]).collect()
    }

    fn choice(&self, position: usize, offset: u32) -> Option<u32> {
        let prefix = self.prefix.as_ref()?;
        match position.checked_sub(prefix.len()) {
            None => Some(prefix[position]),
            Some(past) if past < self.zeros as usize => Some(0),
            Some(past) => (past == self.zeros as usize).then_some(self.choices.start + offset),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub group: u32,
    pub offset: u32,
    position: u32,
}

#[derive(Default)]
pub(super) struct Tapes<'a> {
    groups: &'a [Group],
    pub cursors: Vec<Cursor>,
    /// Draws met past the end of a tape: the lane, and how many choices there were.
    pub fresh: Vec<(u32, u64)>,
    /// Where wanted, each value drawn, with its origin.
    pub drawn: Option<Vec<(u32, Type, Lanes)>>,
}

impl<'a> Tapes<'a> {
    pub fn new(groups: &'a [Group]) -> Self {
        let mut cursors = Vec::with_capacity(groups.iter().map(Group::len).sum());
        for (index, group) in groups.iter().enumerate() {
            cursors.extend((0..group.len() as u32).map(|offset| Cursor {
                group: index as u32,
                offset,
                position: 0,
            }));
        }
        Self { groups, cursors, fresh: Vec::new(), drawn: None }
    }

    #[inline]
    fn next(&mut self, root: usize, count: u64) -> u32 {
        let cursor = &mut self.cursors[root];
        cursor.position += 1;
        self.groups[cursor.group as usize].choice(cursor.position as usize - 1, cursor.offset).unwrap_or_else(
            || {
                self.fresh.push((root as u32, count));
                0
            },
        )
    }

    pub fn draw(
        &mut self,
        arguments: &[&Lanes],
        roots: Roots,
        (origin, ty): (u32, &Type),
        model: Model,
    ) -> Lanes {
        let (guard, source) = (arguments[0], &arguments[1..]);
        let lanes = 0..roots.len();
        let wholes: Option<Vec<&[i64]>> =
            source.iter().map(|part| Some(part.numerators().filter(|(_, bottom)| *bottom == 1)?.0)).collect();
        let wholes = wholes.filter(|parts| parts.len() == 3 && parts[2] == [1]);
        let steps = (wholes.is_none() && source.len() == 3)
            .then(|| lanes.clone().map(|lane| lists::steps(source, lane, model, origin)).collect::<Vec<_>>());
        let counts: Vec<u64> = match (&wholes, &steps) {
            (Some(parts), _) => crate::formula::lanes::fixed::zip(parts[0], parts[1], |low, high| {
                (high - low + 1).max(0) as u64
            }),
            (_, Some(steps)) => {
                steps.iter().map(|steps| steps.as_ref().map_or(0, |steps| steps.count)).collect()
            }
            _ => (0..source[0].len()).map(|lane| source[0].span(lane).len() as u64).collect(),
        };
        let is_sound = arguments.iter().all(|argument| argument.faults.is_none());
        let is_drawn = |lane| match is_sound {
            true => guard.code(lane) != 0,
            // A guard that fails to compute may hide one that is true.
            false => {
                (guard.code(lane) != 0 || guard.fault(lane).is_some())
                    && source.iter().all(|part| part.fault(lane).is_none())
            }
        };
        let choose = |lane| match *at(&counts, lane) {
            count @ 2.. if is_drawn(lane) => self.next(roots.get(lane), count),
            _ => 0,
        };
        let choices: Vec<u32> = lanes.clone().map(choose).collect();
        let mut values = match (&wholes, &steps) {
            (Some(parts), _) => {
                Lanes::codes(crate::formula::lanes::fixed::zip(parts[0], &choices, |low, choice| {
                    low + i64::from(choice)
                }))
            }
            (_, Some(steps)) => {
                let each = steps.iter().zip(&choices).map(|(steps, choice)| {
                    steps.as_ref().map_or(Number::ZERO, |steps| steps.nth((*choice).into()))
                });
                Lanes::from_numbers(each.collect(), model, origin)
            }
            _ => source[0].items().gather(
                &lanes
                    .clone()
                    .map(|lane| source[0].span(lane).start as u32 + choices[lane])
                    .collect::<Vec<_>>(),
            ),
        };
        if counts.contains(&0) {
            let own = |lane: usize| steps.as_ref().and_then(|steps| steps[lane].as_ref().err().copied());
            values = values.failing(|lane| {
                (*at(&counts, lane) == 0).then(|| own(lane).unwrap_or(Fault::new(Cause::EmptyList, origin)))
            });
        }
        let values = values.after(source);
        if let Some(drawn) = &mut self.drawn {
            drawn.extend(
                lanes
                    .filter(|lane| is_drawn(*lane))
                    .map(|lane| (origin, ty.clone(), values.gather(&[lane as u32]))),
            );
        }
        values
    }
}
