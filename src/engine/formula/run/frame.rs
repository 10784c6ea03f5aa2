//! The record of a run, from which a trace or a sweep reads what happened.

use crate::formula::ir::OpId;
use crate::formula::lanes::Lanes;
use std::collections::HashMap;
use std::sync::Arc;

/// Every register of one run of a block.
#[derive(Default)]
pub(super) struct Frame {
    pub registers: Vec<Arc<Lanes>>,
    /// For each loop, every run of its body. One run may cover many items.
    pub body_runs: HashMap<OpId, Vec<BodyRun>>,
}

pub(super) struct BodyRun {
    /// For each lane of the body, the lane of the enclosing block that it belongs to. These never fall.
    pub parents: Vec<u32>,
    pub frame: Frame,
}
