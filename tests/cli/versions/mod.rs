//! Versions that are more than a plain formula.

mod applies;
mod lua;
mod programs;
mod rust;
