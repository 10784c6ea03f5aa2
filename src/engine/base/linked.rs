//! Which of some numbered things are linked, directly or through others.

/// Union-find: each thing points toward the first of its group.
pub struct Linked(Vec<usize>);

impl Linked {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn leader(&mut self, mut thing: usize) -> usize {
        while self.0[thing] != thing {
            self.0[thing] = self.0[self.0[thing]];
            thing = self.0[thing];
        }
        thing
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.leader(first), self.leader(second));
        self.0[first.max(second)] = first.min(second);
    }

    /// In order, and each in order.
    pub fn groups(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        for thing in 0..self.0.len() {
            groups[self.leader(thing)].push(thing);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}
