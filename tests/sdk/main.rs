//! The SDK through its public interface.

mod answerer;
mod engine;
mod large;
mod plugins;
mod verdicts;
