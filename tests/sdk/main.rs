//! The SDK through its public interface.

mod answerer;
mod changes;
mod engine;
mod formats;
mod history;
mod large;
mod plugins;
mod training;
mod verdicts;
