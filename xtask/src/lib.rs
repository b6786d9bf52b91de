//! What `cargo xtask` shares with `cargo research`.

pub mod chart;
pub mod process;
