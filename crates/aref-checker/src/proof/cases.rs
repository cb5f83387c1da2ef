//! Enumerates the ways in which a piece of work can go, by doing it again for each.

/// A path through the tree of all case splits.
#[derive(Debug, Default)]
pub(super) struct Cases {
    /// For each split on the path, the case that is taken and how many there are.
    path: Vec<(i64, i64)>,
    /// How many of those splits the work has come to this time.
    reached: usize,
}

impl Cases {
    /// One of the cases from 0 to `count - 1`. The work must split alike each time that it has had the same answers.
    pub(super) fn split(&mut self, count: i64) -> i64 {
        if self.reached == self.path.len() {
            self.path.push((0, count));
        }
        self.reached += 1;
        self.path[self.reached - 1].0
    }

    /// Moves on to the next path. If all have been taken, it is ready for other work and returns false.
    pub(super) fn advance(&mut self) -> bool {
        self.reached = 0;
        while let Some((case, count)) = self.path.pop() {
            if case + 1 < count {
                self.path.push((case + 1, count));
                return true;
            }
        }
        false
    }
}
