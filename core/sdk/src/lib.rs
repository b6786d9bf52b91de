//! Write code from plain language, using only names that exist.
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
//! let engine = namebound::Engine::new()?;
//! let shop = engine.open("sql:shop.sql")?;
//! let answer = engine.generate(&shop, "Which three customers spent the most?")?;
//! println!("{}", answer.code);
//! answer.warnings.iter().for_each(|warning| eprintln!("{warning}"));
//! assert!(answer.entities.contains(&"customers.name".into()));
//! # Ok::<(), namebound::Error>(())
//! ```
//!
//! An [`Engine`] opens [`Source`]s through its [`Plugins`], and answers with the [`Pack`] for each
//! source's language. To supply names of your own, implement [`entity::EntitySource`].
//! For a model of your own, implement [`search::Generator`] and give it to [`Model::new`].
//! One that writes whole drafts, as a [`Server`] does, is a [`search::Writer`].
//!
//! WebAssembly has no files or threads, so there an [`Answerer`] takes the engine's place.

#[cfg(not(target_family = "wasm"))]
mod address;
mod answer;
mod answerer;
#[cfg(not(target_family = "wasm"))]
mod base;
#[cfg(not(target_family = "wasm"))]
mod device_choice;
#[cfg(not(target_family = "wasm"))]
mod download;
#[cfg(not(target_family = "wasm"))]
mod engine;
mod error;
#[cfg(not(target_family = "wasm"))]
mod http;
#[cfg(not(target_family = "wasm"))]
mod pack;
#[cfg(not(target_family = "wasm"))]
mod plugins;
#[cfg(not(target_family = "wasm"))]
mod processor;
#[cfg(not(target_family = "wasm"))]
mod recipe;
mod relevance;
mod request;
#[cfg(not(target_family = "wasm"))]
mod room;
#[cfg(not(target_family = "wasm"))]
mod secret;
#[cfg(not(target_family = "wasm"))]
mod server;
#[cfg(not(target_family = "wasm"))]
mod settings;
#[cfg(not(target_family = "wasm"))]
mod size;
#[cfg(not(target_family = "wasm"))]
mod storage;

pub use answer::{Alternative, Answer, ScoredEntity};
pub use answerer::Answerer;
#[cfg(not(target_family = "wasm"))]
pub use base::{BaseState, Progress, fetch_base, fetch_optional, inspect_base, read_gguf};
#[cfg(not(target_family = "wasm"))]
pub use device_choice::DeviceChoice;
#[cfg(not(target_family = "wasm"))]
pub use download::Download;
#[cfg(not(target_family = "wasm"))]
pub use engine::{Ask, Engine, EngineBuilder, LiveSource, Source};
pub use error::{Error, Result};
pub use namebound_entity as entity;
pub use namebound_entity::{Finding, Limits, Report, Turn};
pub use namebound_model as model;
pub use namebound_model::{BaseModel, Checkpoint, Manifest, Model, Pack};
pub use namebound_search as search;
#[cfg(not(target_family = "wasm"))]
pub use pack::{find_pack, read_pack};
#[cfg(not(target_family = "wasm"))]
pub use plugins::{Attempt, Origin, Plugins};
#[cfg(not(target_family = "wasm"))]
pub use processor::Processor;
#[cfg(not(target_family = "wasm"))]
pub use recipe::Recipe;
#[cfg(not(target_family = "wasm"))]
pub use secret::Secret;
#[cfg(not(target_family = "wasm"))]
pub use server::Server;
#[cfg(not(target_family = "wasm"))]
pub use settings::Settings;
#[cfg(not(target_family = "wasm"))]
pub use size::Size;
#[cfg(not(target_family = "wasm"))]
pub use storage::{Stored, stored};
