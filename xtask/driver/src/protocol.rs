//! What the workloads share. `xtask/src/bench/speed/side.rs` has the rules of the exchange.

use std::io::stdin;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Example {
    pub source: String,
    pub request: String,
    /// The right answer, which only training reads.
    pub code: String,
}

/// Waits, and says whether another round is wanted.
pub fn wants_round() -> bool {
    matches!(stdin().lines().next(), Some(Ok(_)))
}

pub fn serve(mut round: impl FnMut() -> Result<Value>) -> Result<()> {
    while wants_round() {
        println!("{}", round()?);
    }
    Ok(())
}
