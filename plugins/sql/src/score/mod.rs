//! Spider's two measures of a predicted query, and a more lenient one.

mod execution;
mod sets;

pub use execution::{compiles, holds_result, is_refusal, on_day, same_result};
pub use sets::same_sets;
