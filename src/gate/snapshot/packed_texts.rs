//! A list of strings that takes little memory.

/// Many short texts, kept end to end in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedTexts {
    joined: String,
    /// Where each text ends in `joined`.
    ends: Vec<usize>,
}

impl PackedTexts {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { joined: String::with_capacity(bytes), ends: Vec::new() }
    }

    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    pub fn append(&mut self, later: &Self) {
        let offset = self.joined.len();
        self.joined.push_str(&later.joined);
        self.ends.extend(later.ends.iter().map(|end| offset + end));
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.joined[start..self.ends[index]]
    }

    /// All the texts, with nothing between them.
    pub(super) fn joined(&self) -> &str {
        &self.joined
    }
}
