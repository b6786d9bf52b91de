//! Fused CPU kernels for Namebound, as a burn back-end extension.
