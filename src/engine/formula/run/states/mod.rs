//! Every outcome of a block that draws, found by carrying its running states along and merging equal ones.

pub(super) mod draws;
mod exact;
pub(super) mod loops;
pub(super) mod mean;
pub(super) mod paths;
pub(super) mod runner;
pub(super) mod stages;
pub(super) mod table;
mod totals;
pub(super) mod weights;
