//! The game's kind of arithmetic. In floating point, `floor(180 * 1.3)` may be 233, which no change of shape explains.

use super::first_edits::FirstEdits;
use research::draft::Draft;
use research::edits::Edited;

const FLOATING_POINT: [&str; 2] = ["f64", "f32"];
/// It must mend at least this share of the misses.
const LEAST_SHARE_MENDED: f64 = 0.5;

impl FirstEdits<'_> {
    /// The formula with a `numbers` line, if it has none and one mends most of its misses.
    pub fn in_floating_point(&self, draft: &Draft) -> Option<Edited> {
        let graded = |draft: Draft| Edited::new(draft, self.suite, self.study).ok();
        let misses = |edited: &Edited| edited.marks.counts.misses();
        let before = misses(&graded(draft.clone())?);
        if before == 0 {
            return None;
        }
        // A second `numbers` line does not compile.
        let tried = FLOATING_POINT
            .iter()
            .filter_map(|kind| graded(draft.with_text(format!("numbers {kind}\n{}", draft.text))));
        tried
            .min_by_key(misses)
            .filter(|best| (misses(best) as f64) <= (1.0 - LEAST_SHARE_MENDED) * before as f64)
    }
}
