//! Which reading, or which draw of one, each lane of a loop belongs to.

/// For each lane of a block, the outermost lane that it belongs to.
#[derive(Clone, Copy)]
pub(super) enum Roots<'a> {
    Themselves(usize),
    Of(&'a [u32]),
}

impl Roots<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Themselves(count) => count,
            Self::Of(roots) => roots.len(),
        }
    }

    pub fn get(self, lane: usize) -> usize {
        match self {
            Self::Themselves(_) => lane,
            Self::Of(roots) => roots[lane] as usize,
        }
    }
}
