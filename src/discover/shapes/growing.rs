//! Larger shapes from a smaller one: a further term, factor, bend or exponent, wherever the errors call for it.

use super::features::{BITS_FOR_A_NEW_CONSTANT, Feature, gaps_to_cut_at};
use super::screen::{Gain, Screen};
use super::vocabulary::Vocabulary;
use crate::constants::{Fitted, Outliers};
use crate::math::multiplied;
use crate::tree::{Op, Tape, Tree, free, is_same, number, product, sum};
use crate::workspace::Workspace;

/// How many of the best changes are fitted, among those screened with outliers ignored and with them heeded.
const KEPT_IGNORING_OUTLIERS: usize = 16;
const KEPT_HEEDING_OUTLIERS: usize = 6;
/// At most this many of them are of one kind at one place. Of bends there is only one, since fitting moves it.
const KEPT_PER_SITE: usize = 3;
/// A change is fitted even if the screen says that it loses up to this many bits.
const LARGEST_LOSS: f64 = 6.0;
const BITS_FOR_A_BEND: f64 = 8.0;
/// A part of the shape may be brought in a second time if it has no more nodes than this.
const LARGEST_REUSED_PART: usize = 12;
/// This stands in for a value of 0, which has no logarithm.
const NEARLY_ZERO: f64 = 1e-300;
/// The effort, for each row, of preparing a site that does more than add.
const EFFORT_OF_A_SITE: u64 = 150;

/// A place in the shape, and the kind of change to try there.
#[derive(Clone, Copy)]
struct Site {
    place: usize,
    kind: SiteKind,
}

#[derive(Clone, Copy, PartialEq)]
enum SiteKind {
    Add,
    Multiply,
    Bend,
    Raise,
}

/// What is added to a node, or what it is multiplied by.
enum Operand<'a> {
    Feature {
        feature: &'a Tree,
        multiple: f64,
    },
    /// A constant for each value of a column.
    Choice {
        column: usize,
        multiples: Vec<f64>,
    },
}

/// Each change holds the amounts that the screen found best, for the fit to start from.
enum Change<'a> {
    Add(Operand<'a>),
    Multiply(Operand<'a>),
    /// A cap, a minimum or a new slope, where the node's own value passes a point.
    Bend {
        at: f64,
        added_slope: f64,
    },
    Raise {
        exponent: f64,
    },
}

struct Screened<'a> {
    place: usize,
    change: Change<'a>,
    /// The bits that it should save, less those that it adds to the length.
    worth: f64,
}

/// Screens changes to one shape, which stays on the workspace's tape meanwhile.
pub struct Grower<'a> {
    fitted: &'a Fitted,
    errors: Vec<f64>,
    features: &'a [Feature],
    reused_parts: Vec<Feature>,
}

impl<'a> Grower<'a> {
    /// None where the shape has no finite value in some row.
    pub fn new(workspace: &mut Workspace, fitted: &'a Fitted, features: &'a [Feature]) -> Option<Self> {
        let reused_parts = parts_as_features(workspace, &fitted.tree, features);
        let errors = fitted.errors(workspace)?;
        workspace.tape.differentiate(workspace.samples);
        Some(Self { fitted, errors, features, reused_parts })
    }

    /// The shape with each of the most promising changes.
    pub fn grown(&self, workspace: &mut Workspace, outliers: Outliers, vocabulary: Vocabulary) -> Vec<Tree> {
        let tree = &self.fitted.tree;
        let weights = workspace.error_model.weights(&self.errors, self.fitted.noise, outliers);
        let screen = Screen::new(&workspace.tape, &self.errors, &weights);
        let mut changes = Vec::new();
        let is_allowed = |site: &Site| {
            vocabulary == Vocabulary::Everything || matches!(site.kind, SiteKind::Add | SiteKind::Multiply)
        };
        for site in sites(tree).into_iter().filter(is_allowed) {
            changes.extend(self.best_changes_at(workspace, &screen, site));
        }
        let kept = match outliers {
            Outliers::Ignored => KEPT_IGNORING_OUTLIERS,
            Outliers::Heeded => KEPT_HEEDING_OUTLIERS,
        };
        keep_best(&mut changes, kept);

        let nodes = tree.nodes();
        let mut grown = Vec::new();
        for Screened { place, change, .. } in changes.iter().filter(|screened| screened.worth > -LARGEST_LOSS)
        {
            grown.extend(
                change.applied_to(nodes[*place]).into_iter().map(|node| tree.with_node_at(*place, node)),
            );
        }
        grown
    }

    fn best_changes_at(&self, workspace: &mut Workspace, screen: &Screen, site: Site) -> Vec<Screened<'_>> {
        let values = workspace.tape.values(site.place);
        // How the weighted result moves as the node grows by 1, or for a factor or an exponent by its own value.
        let mut effect = multiplied(workspace.tape.slopes(site.place), &screen.root_weights);
        if matches!(site.kind, SiteKind::Multiply | SiteKind::Raise) {
            effect = multiplied(&effect, values);
        }
        let at_site = SiteScreen { screen, place: site.place, effect };
        let mut changes = match site.kind {
            SiteKind::Add => self.operands(workspace, &at_site, Change::Add),
            SiteKind::Multiply => self.operands(workspace, &at_site, Change::Multiply),
            SiteKind::Bend => at_site.bends(values),
            SiteKind::Raise => Vec::from_iter(at_site.exponent(values)),
        };
        workspace.spend(changes.len() as u64 * screen.effort_per_change());
        if site.kind != SiteKind::Add {
            workspace.spend_per_row(EFFORT_OF_A_SITE);
        }
        keep_best(&mut changes, if site.kind == SiteKind::Bend { 1 } else { KEPT_PER_SITE });
        changes
    }

    /// Screens every feature and every choice as something to add, or to multiply by.
    fn operands<'b>(
        &'b self,
        workspace: &Workspace,
        at_site: &SiteScreen,
        change: fn(Operand<'b>) -> Change<'b>,
    ) -> Vec<Screened<'b>> {
        let mut changes = Vec::new();
        for feature in self.features.iter().chain(&self.reused_parts) {
            let Gain { multiple, share_removed } = at_site.gain(&feature.values);
            let operand = Operand::Feature { feature: &feature.tree, multiple };
            changes.push(at_site.screened(change(operand), share_removed, feature.bits));
        }
        for (column, count) in workspace.samples.choice_columns() {
            let choices = &workspace.samples.columns[column].values;
            let gains: Vec<Gain> =
                (0..count).map(|choice| at_site.gain_where(choices, choice as f64)).collect();
            // The first value of a choice gets no constant of its own.
            let new_constants = (count - 1) as f64;
            let share_removed =
                gains.iter().map(|gain| gain.share_removed).sum::<f64>() * new_constants / count as f64;
            let operand =
                Operand::Choice { column, multiples: gains.iter().map(|gain| gain.multiple).collect() };
            changes.push(at_site.screened(
                change(operand),
                share_removed,
                BITS_FOR_A_NEW_CONSTANT * new_constants,
            ));
        }
        changes
    }
}

fn keep_best(changes: &mut Vec<Screened>, count: usize) {
    changes.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    changes.truncate(count);
}

/// The parts of the shape itself that are no features already. A formula often needs one a second time.
fn parts_as_features(workspace: &Workspace, tree: &Tree, features: &[Feature]) -> Vec<Feature> {
    let mut tape = Tape::default();
    let mut parts: Vec<Feature> = Vec::new();
    for node in tree.nodes().into_iter().filter(|node| !node.is_leaf() && node.size() <= LARGEST_REUSED_PART)
    {
        let part = product(node.varying_factors().to_vec());
        if !features.iter().chain(&parts).any(|feature| is_same(&feature.tree, &part)) {
            parts.extend(Feature::new(part, workspace.samples, &mut tape));
        }
    }
    parts
}

/// Where each kind of change is tried. A site is left out if another would do just the same: adding to one term of a
/// sum, for example, is adding to the sum.
fn sites(tree: &Tree) -> Vec<Site> {
    let mut sites = Vec::new();
    for (place, (node, parent)) in tree.nodes().into_iter().zip(tree.parents()).enumerate() {
        let is_root_or_branch =
            matches!(parent, None | Some(Op::Min | Op::Max | Op::Choice(_) | Op::Threshold(_) | Op::Step(_)));
        if matches!(node.op, Op::Step(_)) || (node.is_constant() && !is_root_or_branch) {
            continue;
        }
        let mut add_site = |kind| sites.push(Site { place, kind });
        if parent != Some(Op::Sum) {
            add_site(SiteKind::Add);
        }
        if parent != Some(Op::Product) && (!node.is_constant() || parent.is_none()) {
            add_site(SiteKind::Multiply);
        }
        if !node.is_constant() {
            add_site(SiteKind::Bend);
            add_site(SiteKind::Raise);
        }
    }
    sites
}

/// The screen, as it is seen from one site.
struct SiteScreen<'a> {
    screen: &'a Screen,
    place: usize,
    effect: Vec<f64>,
}

impl SiteScreen<'_> {
    /// The gain from changing the node by a multiple of these values.
    fn gain(&self, values: &[f64]) -> Gain {
        self.screen.gain(&multiplied(&self.effect, values))
    }

    /// The gain from changing the node only in the rows that have this choice.
    fn gain_where(&self, choices: &[f64], wanted: f64) -> Gain {
        let rows = self.effect.iter().zip(choices);
        let change: Vec<f64> =
            rows.map(|(effect, choice)| if *choice == wanted { *effect } else { 0.0 }).collect();
        self.screen.gain(&change)
    }

    fn screened<'b>(&self, change: Change<'b>, share_removed: f64, added_bits: f64) -> Screened<'b> {
        Screened { place: self.place, change, worth: self.screen.bits_saved(share_removed) - added_bits }
    }

    fn bends<'b>(&self, values: &[f64]) -> Vec<Screened<'b>> {
        let mut bends = Vec::new();
        for gap in gaps_to_cut_at(values) {
            let at = gap.middle();
            let excesses: Vec<f64> = values.iter().map(|value| (value - at).max(0.0)).collect();
            let gain = self.gain(&excesses);
            let bend = Change::Bend { at, added_slope: gain.multiple };
            bends.push(self.screened(bend, gain.share_removed, BITS_FOR_A_BEND));
        }
        bends
    }

    /// None where the node is ever negative.
    fn exponent<'b>(&self, values: &[f64]) -> Option<Screened<'b>> {
        if !values.iter().all(|value| *value >= 0.0) {
            return None;
        }
        let logs: Vec<f64> = values.iter().map(|value| libm::log(value.max(NEARLY_ZERO))).collect();
        let gain = self.gain(&logs);
        let raise = Change::Raise { exponent: 1.0 + gain.multiple };
        Some(self.screened(raise, gain.share_removed, BITS_FOR_A_NEW_CONSTANT))
    }
}

impl Change<'_> {
    /// What may stand in the node's place. There can be several forms, which the slopes cannot tell apart.
    fn applied_to(&self, node: &Tree) -> Vec<Tree> {
        match self {
            Self::Add(operand) => vec![sum([node.clone(), operand.added_to(0.0)])],
            Self::Multiply(operand) => {
                operand.as_factors().into_iter().map(|factor| product([node.clone(), factor])).collect()
            }
            Self::Bend { at, added_slope } => {
                let excess = Tree::new(Op::Max, [number(0.0), sum([node.clone(), free(-at)])]);
                vec![
                    Tree::new(Op::Min, [node.clone(), free(*at)]),
                    Tree::new(Op::Max, [node.clone(), free(*at)]),
                    sum([node.clone(), product([free(*added_slope), excess])]),
                ]
            }
            Self::Raise { exponent } => vec![Tree::new(Op::Raise, [node.clone(), free(*exponent)])],
        }
    }
}

impl Operand<'_> {
    /// The operand plus a constant.
    fn added_to(&self, constant: f64) -> Tree {
        match self {
            Self::Feature { feature, multiple } => linear_in(feature, constant, *multiple),
            Self::Choice { column, multiples } => {
                let mut branches = vec![number(constant)];
                branches.extend(multiples[1..].iter().map(|multiple| free(constant + multiple)));
                Tree::new(Op::Choice(*column), branches)
            }
        }
    }

    /// Factors that are all about `1 + a * x` for a small `a`: that itself, `1 / (1 - a * x)` and `e ^ (a * x)`.
    fn as_factors(&self) -> Vec<Tree> {
        let &Self::Feature { feature, multiple } = self else { return vec![self.added_to(1.0)] };
        let reciprocal = || linear_in(feature, 1.0, -multiple).power(-1.0);
        match feature.op {
            Op::Number(_) | Op::Threshold(_) => vec![self.added_to(1.0)],
            // `e ^ (a * ln(x))` is `x ^ a`.
            Op::Log => vec![Tree::new(Op::Raise, [feature.parts[0].clone(), free(multiple)])],
            Op::Input(_) | Op::Sum | Op::Round(_) => {
                let exponential = Tree::new(Op::Raise, [free(libm::exp(multiple)), feature.clone()]);
                vec![self.added_to(1.0), reciprocal(), exponential]
            }
            _ => vec![self.added_to(1.0), reciprocal()],
        }
    }
}

/// `constant + multiple * feature`, with the multiple free. A feature that is a number is 1, and a jump is 0 or 1.
pub fn linear_in(feature: &Tree, constant: f64, multiple: f64) -> Tree {
    match feature.op {
        Op::Number(_) => free(constant + multiple),
        Op::Threshold(_) => {
            Tree::new(feature.op, [feature.parts[0].clone(), number(constant), free(constant + multiple)])
        }
        _ if constant == 0.0 => product([free(multiple), feature.clone()]),
        _ => sum([number(constant), product([free(multiple), feature.clone()])]),
    }
}
