//! `cargo xtask bench`: speeds as ratios within one run, since machines differ.

pub mod build;
pub mod gpu;
pub mod peers;
pub mod plugins;
pub mod speed;
pub mod train;
