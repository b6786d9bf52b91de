//! Matrices on the host, and the layout of a batch's rows.

mod host;
mod segments;
mod weight_matrix;

pub use host::HostMatrix;
pub(crate) use host::{decode, unit};
pub use segments::Segments;
pub(crate) use segments::mean_rows;
pub(crate) use weight_matrix::WeightMatrix;
