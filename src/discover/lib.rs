//! Finding a formula from readings alone, or mending one that has the wrong shape.
//!
//! A formula comes about in these stages, each of which is a folder:
//!
//! | stage | what it does |
//! | --- | --- |
//! | `readings` | picks the readings that can be used, holds some out, and tells whether they are random |
//! | `columns` | makes them columns of doubles, and an author's formula a tree over those columns |
//! | `shapes` | grows formulas whose constants are still free, such as `a * x / (y + b)` |
//! | `constants` | fits those constants, and snaps them to plain numbers |
//! | `rounding` | finds the roundings, inside the formula and around it |
//! | `polish` | judges a formula by its length and its misses, and improves it by single changes |
//! | `parts` | splits a mechanic by its flags, cases and names, and joins the parts |
//! | `curves` | finds the bands, periods, loops and significant digits of a table |
//! | `dice` | finds rolls, critical hits and misses |
//! | `chains` | finds many missing steps at once, with a table and a roll among them |
//! | `text` | writes the result in its plainest form, or as edits to the author's |
//! | `claim` | decides what may be said of it, from the engine's grades of that text |
//!
//! The stages from `shapes` to `polish` solve one line, and the next four solve larger problems.
//! `search` drives all of these, which know only doubles. `run` is the whole command, and the place to start reading.
//! They all share `tree`, the form that a formula has during the search, and `math`.
//!
//! Everything is compared in bits. A formula costs the bits that it takes to tell it, plus those for its errors or
//! misses, so whatever is added to it must save more than it costs.

mod chains;
mod claim;
mod columns;
mod constants;
mod curves;
mod dice;
mod math;
mod parts;
mod polish;
mod readings;
mod rounding;
mod run;
mod search;
mod shapes;
mod text;
mod tree;
mod workspace;

pub use claim::{Doubt, Finding, Obstacle, Status, TypicalError};
pub use run::{DiscoverSettings, Discovery, discover, is_placeholder};
