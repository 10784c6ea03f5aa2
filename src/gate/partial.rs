//! What `accept --where` writes.

use super::pairing::pair;
use crate::snapshot::{Ledger, Line};
use std::sync::Arc;

/// The covered readings as they are today, and the rest as they were accepted; none if nothing is covered.
pub(crate) fn partly_accepted(accepted: Option<&Arc<Ledger>>, today: &Arc<Ledger>) -> Option<Ledger> {
    let old: Vec<Line> = accepted.into_iter().flat_map(Ledger::lines).collect();
    let new: Vec<Line> = today.lines().collect();
    let mut kept: Vec<Option<&Line>> = old.iter().map(Some).collect();
    for (line, partner) in new.iter().zip(pair(&old, &new)).filter(|(line, _)| line.is_covered()) {
        if let Some(index) = partner {
            kept[index] = None;
        }
        kept.push(Some(line));
    }
    (kept.len() > old.len()).then(|| today.with_lines(kept.into_iter().flatten()))
}
