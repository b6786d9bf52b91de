//! Fused CPU kernels for Namebound, as a burn back-end extension.
//!
//! Each operation takes and returns ordinary burn tensors and can be differentiated. On the CPU
//! back end it runs as one fused pass in each direction; on any other it is composed of
//! burn's own operations. Tests hold the two against each other.

mod attention;
mod edges;
mod kernel;
mod linear;
mod norm;
mod product;
mod simd;

pub use attention::attend;
pub use edges::Edges;
pub use kernel::{indices, matrix};
pub use linear::{Adapter, Frozen, affine};
pub use norm::{Norm, normalize};
pub use simd::dot;
