//! The download, disk space and memory that a recipe needs, known before any is used.

use super::Recipe;
use crate::base::Survey;
use crate::{Download, Result, Settings, room};

/// A checkpoint of more bytes has over a billion weights of 16 bits, and so gets blocks.
const BLOCKS_ABOVE: u64 = 2_000_000_000;
/// Converting more bytes of weights than this takes long enough to notice.
const LARGE: u64 = 1 << 30;

pub(super) struct Needs {
    pub download: Option<Download>,
    /// The bytes of the checkpoints' weights.
    weights: u64,
}

impl Needs {
    pub fn of(recipe: &Recipe, settings: &Settings) -> Result<Self> {
        let mut surveys = Vec::new();
        for (base, settings) in recipe.parts(settings) {
            surveys.push((base, Survey::of(base, &settings)?));
        }
        let weights = match recipe {
            Recipe::Gguf(path) => path.metadata().map_or(0, |file| file.len()),
            _ => surveys.iter().fold(0, |sum: u64, (_, it)| sum.saturating_add(it.weights)),
        };
        let mut needs = Self { download: None, weights };
        needs.download = Download::total(surveys.iter().map(|(base, survey)| (*base, survey)));
        let converted = if settings.cache && !settings.exact { needs.converted(recipe) } else { 0 };
        needs.download.iter_mut().for_each(|download| download.converted_bytes = converted);
        Ok(needs)
    }

    pub fn is_large(&self) -> bool {
        self.weights > LARGE
    }

    /// About the size of its bundle. It is too high for a checkpoint in f32.
    pub fn converted(&self, recipe: &Recipe) -> u64 {
        match recipe {
            Recipe::Gguf(_) => self.weights,
            Recipe::Pack(pack) if pack.manifest().architecture.has_five_bits() => {
                self.weights / 32 * 11
            }
            _ if self.weights > BLOCKS_ABOVE => self.weights / 16 * 5,
            _ => self.weights / 16 * 9,
        }
    }

    /// A model that the user named is never refused, since the estimate may be too high for it.
    pub fn check_memory(&self, recipe: &Recipe) -> Result<()> {
        let Some(pack) = recipe.pack().filter(|_| self.is_large()) else { return Ok(()) };
        // A quarter more is for the tokenizer, the keys and values, and the source.
        room::check_memory(&pack.manifest().base.id, self.converted(recipe) / 4 * 5)
    }
}
