//! The formulas that plain JavaScript would run too slowly, or not just as the engine does.

use crate::code::Laziness;
use crate::draw_analysis::{can_repeat_draws, is_draw, reaches_draw};
use crate::source::ExportSource;
use engine::formula::{Checked, NodeKind};
use engine::number::NumberModel;

/// Plain JavaScript tries every way for the draws to fall, which would be too slow with more of them.
const MOST_DRAWS: usize = 3;

pub(crate) fn needs_runtime(source: &ExportSource) -> bool {
    source.versions.iter().any(|version| formula_needs_runtime(version.tree))
}

fn formula_needs_runtime(tree: &Checked) -> bool {
    let model = tree.formula.model;
    let nodes = tree.reached(&tree.results);
    let needs_merged_draws = nodes.iter().filter(|node| is_draw(node)).count() > MOST_DRAWS
        || nodes.iter().any(|node| can_repeat_draws(node) && reaches_draw(tree, node));
    // JavaScript's own power is sometimes a last digit off.
    let has_power_of_floats =
        model != NumberModel::Exact && nodes.iter().any(|node| matches!(node.kind, NodeKind::Power(_)));
    let holds_failures = !Laziness::of(tree).held.is_empty();
    model == NumberModel::F32 || needs_merged_draws || has_power_of_floats || holds_failures
}
