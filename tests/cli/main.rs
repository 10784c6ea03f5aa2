//! Tests that run the real binary, as its users do.

#[path = "../support/planted.rs"]
mod planted;
#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod calculator;
mod cases;
mod contributing;
mod docs;
mod engine;
mod export;
mod formats;
mod gate;
mod helpers;
mod language;
mod limits;
mod messages;
mod outside;
mod readers;
mod reference;
mod research;
mod robustness;
mod workbooks;
