//! How much a version says of how often each of a reading's possible values comes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// Every value has a chance, as under `random`.
    Whole,
    /// Dice are thrown, but an `any` or a hidden input leaves up to `open` values possible however they fall.
    /// That is none where they can fall in too many ways to follow.
    Part { open: Option<u64> },
    /// The values are only possible, as under `any`.
    Nothing,
}

impl Claim {
    /// Two partial claims can be compared only where they are about the same values.
    pub fn is_weaker_than(self, other: Self, has_same_values: bool) -> bool {
        match (self, other) {
            (Self::Whole, _) | (_, Self::Nothing) => false,
            (Self::Nothing, _) | (_, Self::Whole) => true,
            (Self::Part { open }, Self::Part { open: other_open }) => {
                has_same_values && open.zip(other_open).is_some_and(|(open, other_open)| open > other_open)
            }
        }
    }
}
