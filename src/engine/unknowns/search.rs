//! The best combinations of one puzzle, by branch and bound.
//!
//! Few misses are allowed at first, and more only if nothing is found. Each variable's combinations are sieved
//! by the terms that it has to itself. One variable is then fixed at a time, which sieves its neighbours,
//! until what is left falls into parts that can be solved apart.

use rustc_hash::FxHashMap;

use super::clues::Tier;
use super::cost::{Cost, Misses, allowing};
use super::puzzle::Puzzle;
use super::terms::{Term, Trial};
use crate::base::limits::{SOLVING_EFFORT, TOO_MUCH_SOLVING};
use crate::base::linked::Linked;
use crate::base::no_answer::NoAnswer;
use crate::base::stack::deeper;

const SIEVED_TOGETHER: usize = 1 << 16;
/// What it takes to carry one candidate through a branch, in simple operations.
const EFFORT_OF_CANDIDATE: u64 = 300;
const MOST_REMEMBERED: usize = 2_000_000;

/// A variable that is not fixed: the combinations left to it, each with what its settled terms cost.
#[derive(Clone)]
struct Open {
    variable: usize,
    candidates: Vec<(u32, Cost)>,
}

impl Open {
    fn least(&self) -> Misses {
        self.candidates.iter().map(|(_, cost)| cost.misses).min().unwrap_or(Misses::MAX)
    }
}

/// The best that some variables can do. Each list holds variables with a combination.
#[derive(Default)]
pub(super) struct Best {
    pub cost: Cost,
    pub chosen: Vec<(usize, u32)>,
    /// Those that take part in some assignment with as few misses.
    pub allowed: Vec<(usize, u32)>,
    /// The logarithm to base 2 of how many such assignments there are.
    pub tie_bits: f64,
}

impl Best {
    fn of(variable: usize, (number, cost): (u32, Cost)) -> Self {
        Self { cost, chosen: vec![(variable, number)], allowed: vec![(variable, number)], tie_bits: 0.0 }
    }

    /// With the best of other variables.
    fn together_with(mut self, other: Self) -> Self {
        self.chosen.extend(other.chosen);
        self.allowed.extend(other.allowed);
        Self { cost: self.cost + other.cost, tie_bits: self.tie_bits + other.tie_bits, ..self }
    }

    /// With another way for the same variables, which misses no more.
    fn tied_with(mut self, mut other: Self) -> Self {
        if other.cost.misses < self.cost.misses {
            return other;
        }
        self.chosen.sort_unstable();
        other.chosen.sort_unstable();
        if (other.cost, &other.chosen) < (self.cost, &self.chosen) {
            (self.cost, self.chosen) = (other.cost, other.chosen);
        }
        self.allowed.extend(other.allowed);
        let (less, more) = (self.tie_bits.min(other.tie_bits), self.tie_bits.max(other.tie_bits));
        Self { tie_bits: more + libm::log2(1.0 + libm::exp2(less - more)), ..self }
    }
}

/// The terms that have the same several variables.
struct Link<'a> {
    variables: &'a [usize],
    terms: Vec<&'a Term<'a>>,
}

pub(super) struct Search<'a> {
    puzzle: &'a Puzzle<'a>,
    /// For each variable, the terms that it has to itself, the cheapest first.
    own_terms: Vec<Vec<&'a Term<'a>>>,
    links: Vec<Link<'a>>,
    /// For each variable.
    links_of: Vec<Vec<usize>>,
    fixed: Vec<Option<u32>>,
    /// By link, and the number of its variables' joint combination.
    remembered: FxHashMap<(usize, u128), Cost>,
    /// In simple operations.
    pub effort: u64,
}

/// None where no assignment keeps within the bound.
type BestWithin = Result<Option<Best>, NoAnswer>;

fn total(misses: impl Iterator<Item = Misses>) -> Misses {
    misses.fold(0, Misses::saturating_add)
}

impl<'a> Search<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>) -> Self {
        let count = puzzle.bundles.len();
        let (mut own_terms, mut shared) =
            (vec![Vec::new(); count], std::collections::BTreeMap::<_, Vec<_>>::new());
        for term in &puzzle.terms {
            match &term.variables[..] {
                [only] => own_terms[*only].push(term),
                several => shared.entry(several).or_default().push(term),
            }
        }
        for (terms, bundle) in own_terms.iter_mut().zip(&puzzle.bundles) {
            terms.sort_by_cached_key(|term| term.effort_over(bundle));
        }
        let links: Vec<Link> =
            shared.into_iter().map(|(variables, terms)| Link { variables, terms }).collect();
        let mut links_of = vec![Vec::new(); count];
        for (index, link) in links.iter().enumerate() {
            link.variables.iter().for_each(|variable| links_of[*variable].push(index));
        }
        Self {
            puzzle,
            own_terms,
            links,
            links_of,
            fixed: vec![None; count],
            remembered: FxHashMap::default(),
            effort: 0,
        }
    }

    /// Fails past a limit.
    pub fn run(&mut self) -> Result<Best, NoAnswer> {
        for bound in self.bounds() {
            let open = (0..self.fixed.len())
                .map(|variable| self.sieved(variable, bound))
                .collect::<Result<_, _>>()?;
            if let Some(best) = self.best(open, bound)? {
                return Ok(best);
            }
        }
        unreachable!("the last bound lets everything in")
    }

    /// For each tier from the latest: no miss, then 1, 2, 4 and so on.
    fn bounds(&self) -> Vec<Misses> {
        let mut bounds = Vec::new();
        for tier in Tier::ALL.into_iter().rev() {
            let terms = self.puzzle.terms.iter().filter(|term| term.tier == tier);
            let values: u64 = terms.map(|term| term.weight.rows * term.outputs.len() as u64).sum();
            let counts = std::iter::successors(Some(0), |count| Some((2 * count).max(1)));
            bounds.extend(counts.take_while(|count| *count < values).map(|count| allowing(count, tier)));
        }
        bounds.push(Misses::MAX);
        bounds
    }

    fn spend(&mut self, effort: u64) -> Result<(), NoAnswer> {
        self.effort = self.effort.saturating_add(effort);
        if self.effort > SOLVING_EFFORT { Err(NoAnswer::refusal(TOO_MUCH_SOLVING)) } else { Ok(()) }
    }

    /// For these combinations of one variable, with the term's others as they are fixed.
    fn costs(&mut self, term: &Term, variable: usize, numbers: &[u32]) -> Result<Vec<Cost>, NoAnswer> {
        let bundles = &self.puzzle.bundles;
        let others =
            term.variables.iter().filter_map(|other| Some(bundles[*other].cells(self.fixed[*other]?)));
        let (costs, effort) =
            term.costs(&Trial { fixed: others.flatten().collect(), bundle: &bundles[variable], numbers })?;
        self.spend(effort).map(|()| costs)
    }

    /// What each term costs under an assignment of every variable.
    pub fn term_costs(&mut self, chosen: &[(usize, u32)]) -> Result<Vec<Cost>, NoAnswer> {
        let puzzle = self.puzzle;
        chosen.iter().for_each(|(variable, number)| self.fixed[*variable] = Some(*number));
        let cost = |term: &Term| {
            let variable = term.variables[0];
            Ok(self.costs(term, variable, &[self.fixed[variable].unwrap_or_default()])?[0])
        };
        puzzle.terms.iter().map(cost).collect()
    }

    fn sieved(&mut self, variable: usize, bound: Misses) -> Result<Open, NoAnswer> {
        let (size, mut candidates) = (self.puzzle.bundles[variable].size() as u32, Vec::new());
        for first in (0..size).step_by(SIEVED_TOGETHER) {
            let mut left: Vec<(u32, Cost)> =
                (first..size).take(SIEVED_TOGETHER).map(|number| (number, Cost::default())).collect();
            for term in self.own_terms[variable].clone() {
                let numbers: Vec<u32> = left.iter().map(|(number, _)| *number).collect();
                for ((_, so_far), cost) in left.iter_mut().zip(self.costs(term, variable, &numbers)?) {
                    *so_far = *so_far + cost;
                }
                left.retain(|(_, cost)| cost.misses <= bound);
                if left.is_empty() {
                    break;
                }
            }
            candidates.extend(left);
        }
        Ok(Open { variable, candidates })
    }

    /// None if they cannot keep within the bound.
    fn best(&mut self, mut open: Vec<Open>, bound: Misses) -> BestWithin {
        self.spend(
            EFFORT_OF_CANDIDATE * open.iter().map(|own| 1 + own.candidates.len() as u64).sum::<u64>(),
        )?;
        let least = total(open.iter().map(Open::least));
        if least > bound || open.iter().any(|own| own.candidates.is_empty()) {
            return Ok(None);
        }
        for own in &mut open {
            let most = own.least().saturating_add(bound - least);
            own.candidates.retain(|(_, cost)| cost.misses <= most);
        }
        let (mut all, mut slack) = (Best::default(), bound - least);
        for mut part in self.apart(open) {
            let most = total(part.iter().map(Open::least)).saturating_add(slack);
            let found =
                if part.len() == 1 { alone(part.remove(0)) } else { deeper(|| self.branch(part, most))? };
            let Some(best) = found else { return Ok(None) };
            slack = most - best.cost.misses;
            all = all.together_with(best);
        }
        Ok(Some(all))
    }

    /// The variables, in parts that no link joins. Each is in order, as `open` is.
    fn apart(&self, open: Vec<Open>) -> Vec<Vec<Open>> {
        let mut linked = Linked::new(open.len());
        for (position, own) in open.iter().enumerate() {
            let neighbours = self.links_of[own.variable].iter().flat_map(|link| self.links[*link].variables);
            neighbours
                .filter_map(|other| position_of(&open, *other))
                .for_each(|other| linked.join(position, other));
        }
        let mut open: Vec<Option<Open>> = open.into_iter().map(Some).collect();
        linked
            .groups()
            .into_iter()
            .map(|part| part.into_iter().filter_map(|own| open[own].take()).collect())
            .collect()
    }

    /// Tries each combination of the variable that has the fewest for its number of links.
    fn branch(&mut self, mut open: Vec<Open>, mut bound: Misses) -> BestWithin {
        // In thousandths, so that whole numbers can compare the ratios.
        let breadth = |position: &usize| {
            1000 * open[*position].candidates.len() / self.links_of[open[*position].variable].len()
        };
        let Open { variable, mut candidates } = open.remove((0..open.len()).min_by_key(breadth).unwrap_or(0));
        candidates.sort_by_key(|(number, cost)| (*cost, *number));
        let mut found: Option<Best> = None;
        for (number, cost) in candidates {
            let Some(left) = bound.checked_sub(cost.misses) else { break };
            self.fixed[variable] = Some(number);
            let neighbours = self.with_links_settled(variable, open.clone())?;
            if let Some(rest) = self.best(neighbours, left)? {
                let own = rest.together_with(Best::of(variable, (number, cost)));
                bound = own.cost.misses;
                found = Some(match found {
                    Some(earlier) => earlier.tied_with(own),
                    None => own,
                });
            }
        }
        self.fixed[variable] = None;
        if let Some(best) = &mut found {
            best.allowed.sort_unstable();
            best.allowed.dedup();
        }
        Ok(found)
    }

    /// Adds the cost of each link of this variable, just fixed, that has only one open variable left.
    fn with_links_settled(&mut self, fixed: usize, mut open: Vec<Open>) -> Result<Vec<Open>, NoAnswer> {
        for link in self.links_of[fixed].clone() {
            let mut left =
                self.links[link].variables.iter().filter_map(|variable| position_of(&open, *variable));
            if let (Some(last), None) = (left.next(), left.next()) {
                self.settle(link, &mut open[last])?;
            }
        }
        Ok(open)
    }

    fn settle(&mut self, link: usize, last: &mut Open) -> Result<(), NoAnswer> {
        let key = |search: &Self, number: u32| {
            let digits = search.links[link]
                .variables
                .iter()
                .map(|own| (search.puzzle.bundles[*own].size(), search.fixed[*own].unwrap_or(number)));
            digits
                .rev()
                .try_fold(0_u128, |all, (size, digit)| {
                    all.checked_mul(size.into())?.checked_add(digit.into())
                })
                .map(|joint| (link, joint))
        };
        let mut fresh = Vec::new();
        for (number, so_far) in &mut last.candidates {
            match key(self, *number).and_then(|key| self.remembered.get(&key)) {
                Some(cost) => *so_far = *so_far + *cost,
                None => fresh.push((*number, so_far, Cost::default())),
            }
        }
        if fresh.is_empty() {
            return Ok(());
        }
        let numbers: Vec<u32> = fresh.iter().map(|(number, ..)| *number).collect();
        for term in self.links[link].terms.clone() {
            for ((.., sum), cost) in fresh.iter_mut().zip(self.costs(term, last.variable, &numbers)?) {
                *sum = *sum + cost;
            }
        }
        for (number, so_far, cost) in fresh {
            *so_far = *so_far + cost;
            if self.remembered.len() < MOST_REMEMBERED {
                self.remembered.extend(key(self, number).map(|key| (key, cost)));
            }
        }
        Ok(())
    }
}

fn position_of(open: &[Open], variable: usize) -> Option<usize> {
    open.binary_search_by_key(&variable, |own| own.variable).ok()
}

/// For a variable with no link left.
fn alone(open: Open) -> Option<Best> {
    let best =
        Best::of(open.variable, *open.candidates.iter().min_by_key(|(number, cost)| (*cost, *number))?);
    let ties = open.candidates.iter().filter(|(_, cost)| cost.misses == best.cost.misses);
    let allowed: Vec<(usize, u32)> = ties.map(|(number, _)| (open.variable, *number)).collect();
    Some(Best { tie_bits: libm::log2(allowed.len() as f64), allowed, ..best })
}
