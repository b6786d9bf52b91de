//! Scores of generated code against references, over a whole corpus and from 0 to 100.
//!
//! Each takes `(reference, prediction)` pairs. A missing prediction is an empty string.
//!
//! ```
//! let pairs = [("total = sum(prices)\nreturn total", "total = sum(costs)\nreturn total")];
//! assert!(namebound_metrics::chrf(&pairs) > 50.0);
//! assert!(namebound_metrics::codebleu(&pairs) > 50.0);
//! ```

mod chrf;
mod codebleu;
mod overlap;

pub use chrf::chrf;
pub use codebleu::{CodeBleu, codebleu};
