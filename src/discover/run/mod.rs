//! A whole run of `discover`: first the edits that the engine judges, then a search for each output that still misses.

mod discovery;
mod first_edits;
mod inputs;
mod output;
mod settings;
mod table_cells;

pub use discovery::{Discovery, discover, is_placeholder};
pub use settings::DiscoverSettings;
