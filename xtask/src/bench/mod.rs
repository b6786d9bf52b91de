//! `cargo xtask bench`: speeds as ratios within one run, since machines differ.

pub mod plugins;
pub mod train;
