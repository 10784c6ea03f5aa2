//! From readings to groups, and from those to sets of variables that can be solved apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::clues::{Clues, Tier};
use super::group::{Bundle, Group};
use super::terms::{Engine, Term};
use crate::base::limits::COMBINATIONS;
use crate::base::linked::Linked;
use crate::base::problem::Problem;
use crate::base::wording::{grouped, listed, quoted};
use crate::schema::Cell;

/// The inputs that tell a group from others, and their values in the form in which equal ones are identical.
pub(super) type Key = (Vec<usize>, Vec<Cell>);

/// None where a key is blank or hidden, so that the reading is in no group.
pub(super) fn key_of(by: &[usize], cell: impl Fn(usize) -> Cell) -> Option<Key> {
    let folded = |input: &usize| {
        Some(cell(*input)).filter(|own| *own != Cell::Blank && !own.is_hidden()).map(|own| own.folded())
    };
    Some((by.to_vec(), by.iter().map(folded).collect::<Option<_>>()?))
}

pub(super) fn bundles(engine: &Engine) -> Result<Vec<Arc<Bundle>>, Problem> {
    let unknowns = &engine.compiled.program.unknowns;
    let mut linked = Linked::new(unknowns.len());
    for outputs in engine.compiled.outputs_sharing_draws() {
        let read: Vec<usize> = engine
            .reads(&outputs)
            .filter_map(|input| unknowns.iter().position(|own| own.input == input))
            .collect();
        for first in &read {
            for second in read.iter().filter(|second| unknowns[**second].by == unknowns[*first].by) {
                linked.join(*first, *second);
            }
        }
    }
    let bundle = |members: Vec<usize>| {
        let unknowns: Vec<_> = members.iter().map(|member| unknowns[*member].clone()).collect();
        let bundle = Bundle { choices: unknowns.iter().map(|own| own.values.clone()).collect(), unknowns };
        if bundle.size() <= COMBINATIONS {
            return Ok(Arc::new(bundle));
        }
        let names = listed(bundle.unknowns.iter().map(|own| quoted(&own.name)), "and");
        let problem = Problem::new(format!(
            "the values of {names} are past the limit of {} combinations",
            grouped(COMBINATIONS)
        ));
        Err(problem.at(bundle.unknowns[0].place.clone()).help("narrow a range, or give it a step"))
    };
    linked.groups().into_iter().map(bundle).collect()
}

/// Variables that readings tie together, with those readings. A term's variables count from the first here.
#[derive(Default)]
pub(super) struct Puzzle<'a> {
    /// Each as its group, and its position there.
    pub places: Vec<(usize, usize)>,
    pub bundles: Vec<Arc<Bundle>>,
    pub terms: Vec<Term<'a>>,
}

/// Each different `by`, in order.
pub(super) fn families(bundles: &[Arc<Bundle>]) -> BTreeSet<&[usize]> {
    bundles.iter().map(|bundle| bundle.by()).collect()
}

/// The groups of the readings up to this tier, not yet solved.
pub(super) fn groups(
    engine: &Engine,
    bundles: &[Arc<Bundle>],
    clues: &Clues,
    last: Tier,
) -> BTreeMap<Key, Group> {
    let (schema, mut groups) = (engine.compiled.program.schema(), BTreeMap::new());
    let families = families(bundles);
    for ((cells, _), weight) in clues.0.iter().filter(|((_, tier), _)| *tier <= last) {
        let cell = |input: usize| cells[input].clone();
        for by in &families {
            let Some(key) = key_of(by, cell) else { continue };
            groups.entry(key).or_insert_with(|| Group::unsolved(bundles, by, schema, cell)).readings +=
                weight.rows;
        }
    }
    groups
}

pub(super) fn puzzles<'a>(
    engine: &'a Engine,
    groups: &BTreeMap<Key, Group>,
    clues: &'a Clues,
    last: Tier,
) -> Vec<Puzzle<'a>> {
    let (mut all, mut by_key) = (Puzzle::default(), BTreeMap::<&Key, Vec<usize>>::new());
    for (index, (key, group)) in groups.iter().enumerate() {
        for (position, variable) in group.variables.iter().enumerate() {
            by_key.entry(key).or_default().push(all.places.len());
            all.places.push((index, position));
            all.bundles.push(variable.bundle.clone());
        }
    }
    let mut families: Vec<&[usize]> = groups.keys().map(|(by, _)| &by[..]).collect();
    families.dedup();
    let (apart, first_seen) =
        (engine.compiled.outputs_sharing_draws(), engine.compiled.program.schema().inputs.len());
    let together = [apart.concat()];
    let mut terms = Vec::new();
    for ((cells, tier), weight) in clues.0.iter().filter(|((_, tier), _)| *tier <= last) {
        let keys = families.iter().filter_map(|by| key_of(by, |input| cells[input].clone()));
        let own: Vec<usize> = keys.flat_map(|key| by_key[&key].clone()).collect();
        // A hidden input is a draw that all the outputs share.
        for outputs in if cells[..first_seen].iter().any(Cell::is_hidden) { &together[..] } else { &apart } {
            let outputs: Vec<usize> =
                outputs.iter().copied().filter(|output| cells[first_seen + output] != Cell::Blank).collect();
            let is_read = |variable: &usize| {
                engine
                    .reads(&outputs)
                    .any(|input| all.bundles[*variable].unknowns.iter().any(|unknown| unknown.input == input))
            };
            let variables: Vec<usize> = own.iter().copied().filter(is_read).collect();
            if !variables.is_empty() {
                terms.push(Term { engine, cells, outputs, tier: *tier, weight: *weight, variables });
            }
        }
    }
    Puzzle { terms, ..all }.split()
}

impl Puzzle<'_> {
    fn split(self) -> Vec<Self> {
        let mut linked = Linked::new(self.places.len());
        for pair in self.terms.iter().flat_map(|term| term.variables.windows(2)) {
            linked.join(pair[0], pair[1]);
        }
        let (mut puzzles, mut homes) = (Vec::new(), vec![(0, 0); self.places.len()]);
        for members in linked.groups() {
            let mut puzzle = Self::default();
            for member in members {
                homes[member] = (puzzles.len(), puzzle.places.len());
                puzzle.places.push(self.places[member]);
                puzzle.bundles.push(self.bundles[member].clone());
            }
            puzzles.push(puzzle);
        }
        for term in self.terms {
            let (home, variables) =
                (homes[term.variables[0]].0, term.variables.iter().map(|own| homes[*own].1).collect());
            puzzles[home].terms.push(Term { variables, ..term });
        }
        puzzles
    }
}
