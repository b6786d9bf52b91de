//! `cargo xtask bench`: speeds as ratios within one run, since machines differ.

pub mod train;
