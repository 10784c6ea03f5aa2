//! Sorting numbered items into groups that are linked, directly or through other items.

/// A union-find structure over the items `0..count`.
pub struct UnionFind {
    /// Each item points to an earlier item of its group. The first item of a group points to itself.
    parents: Vec<usize>,
}

impl UnionFind {
    /// Each item starts in a group by itself.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The lowest-numbered item of this item's group.
    pub fn first_of_group(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            // Pointing to the grandparent halves the path for the next search.
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    /// Merges the groups of two items.
    pub fn join(&mut self, left: usize, right: usize) {
        let left = self.first_of_group(left);
        let right = self.first_of_group(right);
        self.parents[left.max(right)] = left.min(right);
    }

    /// The items of each group in rising order. The groups are in the order of their first items.
    pub fn groups(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.parents.len()];
        for item in 0..self.parents.len() {
            groups[self.first_of_group(item)].push(item);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}
