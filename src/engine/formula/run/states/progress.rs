//! How far a run of stages has come.

use super::stages::{Location, Stage};
use super::table::States;
use crate::formula::lanes::{DrawOptions, Lanes};
use crate::formula::run::chooser::DrawSite;
use std::sync::Arc;

/// The cases of a block, part of the way through its stages.
pub(in crate::formula::run) struct Progress<W> {
    /// The results of `Stages::before_draws`, with a lane for each case.
    pub(super) before_draws: Vec<Arc<Lanes>>,
    pub states: States<W>,
    /// The caveats of each case.
    pub caveats: Vec<Caveats>,
    pub open_draw: Option<OpenDraw>,
}

impl<W> Progress<W> {
    /// The value with a lane for each state, or one for them all.
    pub(super) fn column(&self, location: Location) -> Lanes {
        match location {
            Location::BeforeDraws(index) => self.before_draws[index].gather_unless_single(&self.states.cases),
            Location::InState(index) => self.states.columns[index].clone(),
        }
    }

    /// The arguments of the stage's draw or loop.
    pub(super) fn arguments_of(&self, stage: &Stage) -> Vec<Lanes> {
        stage.arguments.iter().map(|location| self.column(*location)).collect()
    }
}

/// The reasons why the chances of one case are not the whole truth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caveats {
    /// An `any` had several choices. They were counted as equally likely, which the formula does not claim.
    pub has_any: bool,
    /// The least likely values of a `successes` were not tried.
    pub skips_unlikely_values: bool,
}

impl Caveats {
    pub(super) fn add(&mut self, more: Self) {
        self.has_any |= more.has_any;
        self.skips_unlikely_values |= more.skips_unlikely_values;
    }
}

/// A last draw of consecutive whole numbers that is itself a result, and whose values were not given a state each.
/// Its column holds only the first value.
pub(in crate::formula::run) struct OpenDraw {
    /// Which of the results it is.
    pub column: usize,
    pub site: DrawSite,
    pub options_by_lane: Vec<DrawOptions>,
}
