//! A project, from its config to its results: which sets and versions a run is about, and grading them.
//!
//! Each module uses only those before it in this list.

pub mod config;

mod sets;

pub mod versions;

pub mod plan;

pub mod check;

pub mod calculator;

pub mod contribute;
