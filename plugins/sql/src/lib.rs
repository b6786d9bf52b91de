//! The SQL source and language of Namebound.

pub mod schema;
