//! The system of Shapkin, Litvinov and Bryksin, its ablations, and the baselines that it was
//! published with. T5 spells the code with its whole vocabulary.

mod describe;
mod generator;
mod nearest;
mod network;
mod retriever;
mod session;

pub use describe::Descriptions;
pub use generator::SpellingGenerator;
pub use nearest::NearestRetriever;
pub use network::{PublishedBase, PublishedIndex, PublishedNetwork};
pub use retriever::PublishedRetriever;
