//! The SDK through its public interface.

mod answerer;
mod engine;
mod formats;
mod large;
mod plugins;
mod training;
mod verdicts;
