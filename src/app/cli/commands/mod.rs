//! One file for each command, with its `Args` and its `run`. The doc comments in `Args` are its `--help` text.

pub(super) mod accept;
pub(super) mod add;
pub(super) mod calc;
pub(super) mod check;
pub(super) mod compare;
pub(super) mod diagnose;
pub(super) mod discover;
pub(super) mod explain;
pub(super) mod export;
pub(super) mod fit;
pub(super) mod init;
pub(super) mod inspect;
pub(super) mod review;
pub(super) mod solve;
pub(super) mod suggest;
