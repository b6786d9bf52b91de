//! The SDK through its public interface.

mod answerer;
mod download;
#[cfg(feature = "sql")]
mod engine;
#[cfg(feature = "sql")]
mod large;
#[cfg(feature = "sql")]
mod plugins;
#[cfg(feature = "sql")]
mod verdicts;
