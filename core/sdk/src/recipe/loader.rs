//! From a recipe to its weights: downloaded, verified and converted once, and then mapped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use namebound_cache::MappedCache;
use namebound_model::{BaseModel, Bundle, Checkpoint, Pack, Quantization};
use namebound_search::Form;
use sha2::{Digest, Sha256};

use super::{Needs, Recipe};
use crate::base::{base_files, hub_folder, pinned_chat_files, read_gguf};
use crate::download::Downloads;
use crate::{Error, Progress, Result, Settings, fetch_base, fetch_optional};

const NOT_KEPT: &str = "the cache is off, full or cannot be written";

pub(super) struct Loader<'a> {
    recipe: &'a Recipe,
    settings: &'a Settings,
    needs: Needs,
    progress: Progress,
    /// The files that say how to chat with a stock model. A pack pins those that it wants.
    chat_files: BTreeMap<String, Vec<u8>>,
}

impl<'a> Loader<'a> {
    /// Fails unless any download that the recipe needs may start.
    pub fn new(
        recipe: &'a Recipe,
        settings: &'a Settings,
        needs: Needs,
        downloads: &Downloads,
    ) -> Result<Self> {
        if let Some(download) = &needs.download {
            downloads.approve(download, settings)?;
        }
        let progress = downloads.progress;
        let mut chat_files = BTreeMap::new();
        if let (Recipe::Prompted(_), [(base, settings)]) = (recipe, &recipe.parts(settings)[..]) {
            chat_files = fetch_optional(base, &Checkpoint::CHAT_FILES, settings, progress)?;
        }
        Ok(Self { recipe, settings, needs, progress, chat_files })
    }

    /// The bundle, with its place in the cache if it has one.
    pub fn bundle(&self) -> Result<(Bundle, Option<MappedCache>)> {
        if let Some((bundle, place)) = self.kept()? {
            return Ok((bundle, Some(place)));
        }
        let (files, place) = self.fetch()?;
        Ok((self.convert(&files, place.as_ref())?, place))
    }

    /// Leaves on disk all that the settings let a later run find there.
    pub fn keep(&self) -> Result<()> {
        if self.settings.exact || !self.settings.cache {
            return self.fetch().map(drop);
        }
        if self.kept()?.is_some() {
            return Ok(());
        }
        let (files, place) = self.fetch()?;
        if self.write(&files, place.as_ref())?.is_none() {
            let fix = "name another folder in cache_folder";
            return Err(Error::NoRoom(format!(
                "the model was not converted, since {NOT_KEPT}; {fix}"
            )));
        }
        Ok(())
    }

    /// The bundle in the cache, if there is one for the state that the models' files are in now.
    pub fn kept(&self) -> Result<Option<(Bundle, MappedCache)>> {
        Ok(self.place(MappedCache::new)?.and_then(|place| {
            Some((Bundle::from_bytes(Bytes::from_owner(place.map()?)).ok()?, place))
        }))
    }

    /// The generator's files and then any encoder's, with the place for their bundle.
    ///
    /// A file of the user's own is read after the place is found, so the place cannot vouch for a
    /// later state of it. One from the hub comes first, since it has no state until it is here, and
    /// its commit never changes.
    pub fn fetch(&self) -> Result<(Vec<Checkpoint>, Option<MappedCache>)> {
        if self.needs.is_large() && self.needs.download.is_none() {
            self.progress.say("checking the model's files");
        }
        let parts = self.recipe.parts(self.settings);
        let mut of_hub = Vec::new();
        for (base, settings) in &parts {
            of_hub.push(
                hub_folder(base, settings).map(|_| self.fetch_part(base, settings)).transpose()?,
            );
        }
        let is_worth_waiting = self.needs.is_large() || of_hub.iter().any(Option::is_some);
        let place = match is_worth_waiting && !self.settings.exact {
            true => self.place(MappedCache::once_settled)?,
            false => self.place(MappedCache::new)?,
        };
        if let Recipe::Gguf(path) = self.recipe {
            return Ok((vec![read_gguf(path)?], place));
        }
        let mut files = Vec::new();
        for ((base, settings), fetched) in parts.iter().zip(of_hub) {
            files.push(fetched.map_or_else(|| self.fetch_part(base, settings), Ok)?);
        }
        files[0].optional.extend(self.chat_files.clone());
        Ok((files, place))
    }

    fn fetch_part(&self, base: &BaseModel, settings: &Settings) -> Result<Checkpoint> {
        let is_frozen = self.recipe.pack().is_some_and(|it| it.manifest().architecture.is_frozen());
        fetch_base(base, settings, self.progress).map_err(|error| match error {
            Error::BaseModel { model, reason } if is_frozen => Error::BaseModel {
                model,
                reason: format!("{reason}; --size small needs a smaller model"),
            },
            other => other,
        })
    }

    /// Streams a bundle into the cache, or into memory if that fails.
    pub fn convert(&self, files: &[Checkpoint], place: Option<&MappedCache>) -> Result<Bundle> {
        if let Some(bundle) = self.write(files, place)? {
            return Ok(bundle);
        }
        if self.needs.is_large() {
            self.progress.say(format_args!("warning: {NOT_KEPT}, so every run converts the model"));
        }
        let quantization = self.quantization(&files[0])?;
        Ok(Bundle::with_quantization(self.recipe.pack(), &files[0], files.get(1), quantization)?)
    }

    fn is_compact(&self) -> bool {
        self.settings.compact && self.recipe.form() == Form::Tokens
    }

    fn quantization(&self, base: &Checkpoint) -> Result<Quantization> {
        Ok(match Quantization::default_for(self.recipe.pack(), base)? {
            Quantization::Int8 if self.is_compact() => Quantization::Compact,
            usual => usual,
        })
    }

    fn write(&self, files: &[Checkpoint], place: Option<&MappedCache>) -> Result<Option<Bundle>> {
        let Some(mut writer) = place.and_then(MappedCache::writer) else {
            return Ok(None);
        };
        let progress = if self.needs.is_large() { self.progress } else { Progress::Silent };
        progress.say("converting the model, which may take a few minutes");
        let bar = progress.bar(self.needs.converted(self.recipe));
        let quantization = self.quantization(&files[0])?;
        let output = &mut bar.wrap_write(&mut writer);
        match Bundle::write(self.recipe.pack(), &files[0], files.get(1), quantization, output) {
            Err(namebound_model::Error::Write(_)) => return Ok(None),
            written => written?,
        }
        Ok(writer
            .finish()
            .map(|mapped| Bundle::from_bytes(Bytes::from_owner(mapped)))
            .transpose()?)
    }

    /// Where the cache keeps its bundle. Packs that merge nothing into it may have the same place.
    fn place(
        &self,
        find: fn(&Path, &str, &[PathBuf]) -> Option<MappedCache>,
    ) -> Result<Option<MappedCache>> {
        let mut files = Vec::new();
        if let Recipe::Gguf(path) = self.recipe {
            // However its path is spelled, one file has one place.
            files.push(path.canonicalize().unwrap_or_else(|_| path.clone()));
        }
        for (base, settings) in self.recipe.parts(self.settings) {
            files.extend(base_files(base, &settings)?);
        }
        let pack = self.recipe.pack();
        let mut key =
            format!("bundle {} {:?}", Bundle::FORMAT, pack.and_then(Pack::adapters_fingerprint));
        if pack.is_some_and(|it| it.manifest().architecture.has_five_bits()) {
            key += " five bits";
        }
        if self.is_compact() {
            key += " compact";
        }
        // By their contents, since a template may arrive long after the weights did.
        for (name, contents) in &self.chat_files {
            key += &format!(" {name} {}", hex::encode(Sha256::digest(contents)));
        }
        for (name, digest) in pack.iter().flat_map(|it| pinned_chat_files(&it.manifest().base)) {
            key += &format!(" {name} {digest}");
        }
        Ok(self.settings.source_options().cache.and_then(|folder| find(&folder, &key, &files)))
    }
}
