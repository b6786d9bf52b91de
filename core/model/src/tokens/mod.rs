//! T5 packs, which write keywords, entities and words of the request. The SQL pack is one.

mod generator;
mod network;
mod retriever;
mod session;

pub use generator::T5Generator;
pub use network::TokenNetwork;
pub use retriever::{LinkIndex, LinkRetriever};
