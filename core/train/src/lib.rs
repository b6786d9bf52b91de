//! Training, calibration and evaluation of Namebound packs.
//!
//! ```no_run
//! use namebound_train::{Config, Run, train};
//!
//! let config = Config::read("shop.toml".as_ref(), None)?;
//! let settings = namebound::Settings::default();
//! train(&config, &Run::new(&config), &settings, |event| eprintln!("{event:?}"))?;
//! # Ok::<(), namebound_train::Error>(())
//! ```
//!
//! [`train`] turns a [`Config`] into a calibrated and scored pack, and [`evaluate`] scores an
//! engine on examples. What counts as a right answer comes from a [`Judge`]. Only the
//! [`BuiltInJudge`] knows particular languages.

mod calibrate;
mod config;
mod cross_validation;
mod error;
mod evaluate;
mod examples;
mod files;
mod frozen;
mod pipeline;
mod run;
mod trainer;
mod verdicts;

pub use calibrate::{Trial, calibrate};
pub use config::{Config, DataSet, ExampleSet, LowPrecision, Schedule, TestSet, Trained};
pub use error::{Error, Result};
pub use evaluate::{BuiltInJudge, Judge, Listing, Report, evaluate, override_decoding};
pub use examples::{Example, Examples, Skipped};
pub use files::write_atomically;
pub use pipeline::{recalibrate, train};
pub use run::{Event, Run};
