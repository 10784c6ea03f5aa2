//! How much a version claims about the odds of a reading's possible values.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OddsClaim {
    /// Every value has a chance, as under `random`.
    AllOdds,
    /// There are random draws. But even once they are known, an `any` or a hidden input leaves up to `open` values
    /// possible. `open` is `None` if the random draws can fall in too many ways to follow.
    SomeOdds { open: Option<u64> },
    /// The values are possible, but have no chances, as under `any`.
    NoOdds,
}

impl OddsClaim {
    /// Whether this claims less than the other does. Two partial claims can be compared only if they are about the
    /// same values.
    pub fn is_weaker_than(self, other: Self, has_same_values: bool) -> bool {
        match (self, other) {
            (Self::AllOdds, _) | (_, Self::NoOdds) => false,
            (Self::NoOdds, _) | (_, Self::AllOdds) => true,
            (Self::SomeOdds { open }, Self::SomeOdds { open: other_open }) => {
                has_same_values && open.zip(other_open).is_some_and(|(open, other_open)| open > other_open)
            }
        }
    }
}
