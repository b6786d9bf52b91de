//! Which model writes a language, found out without loading it.

mod loader;
mod needs;

use std::path::{Path, PathBuf};

use namebound_cache::MappedCache;
use namebound_entity::Plain;
use namebound_model::{BaseModel, Bundle, Model, Pack, Quantization};
use namebound_search::Form;

use self::loader::Loader;
use self::needs::Needs;
use crate::base::{holds_model, names_gguf};
use crate::download::Downloads;
use crate::{
    BaseState, Error, Processor, Progress, Result, Server, Settings, find_pack, inspect_base,
};

/// The generator for a language that has no pack.
const DEFAULT_GENERATOR: &str =
    "HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951";

/// What a language's model is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// A pack over its base model.
    Pack(Box<Pack>),
    /// A stock model with the best entities in its prompt.
    Prompted(BaseModel),
    /// The same, in a GGUF file.
    Gguf(PathBuf),
    /// A model behind a server, of which nothing is downloaded.
    Server(Server),
}

impl Recipe {
    /// The generator that the settings name, or else the language's [pack](find_pack), or else the
    /// default generator.
    pub fn find(language: &str, settings: &Settings) -> Result<Self> {
        if let Some(server) = Server::from_settings(settings)? {
            return Ok(Self::Server(server));
        }
        let name = match &settings.generator {
            Some(name) => name,
            None => match find_pack(language, settings) {
                Err(Error::NoPack(_)) => DEFAULT_GENERATOR,
                pack => return Ok(Self::Pack(Box::new(pack?))),
            },
        };
        if names_gguf(Path::new(name)) {
            return Ok(Self::Gguf(name.into()));
        }
        let pinned = name.rsplit_once('@').filter(|_| !Path::new(name).is_dir());
        let (id, revision) = pinned.unwrap_or((name, "main"));
        Ok(Self::Prompted(BaseModel {
            id: id.into(),
            revision: revision.into(),
            ..BaseModel::default()
        }))
    }

    /// What its model writes.
    pub fn form(&self) -> Form {
        self.pack().map_or(Form::Text, |pack| pack.manifest().architecture.form())
    }

    /// Each pretrained model that it needs, and what [`inspect_base`] says of that. A GGUF file is
    /// not among them, and [`read_gguf`](crate::read_gguf) checks it.
    pub fn inspect(&self, settings: &Settings) -> Vec<(&BaseModel, Result<BaseState>)> {
        let parts = self.parts(settings).into_iter();
        parts.map(|(base, settings)| (base, inspect_base(base, &settings))).collect()
    }

    /// Its pretrained models, [quantized](Quantization::default_for). They are converted once, and
    /// then mapped from the cache until a model's files change.
    pub fn bundle(&self, settings: &Settings, progress: Progress) -> Result<Bundle> {
        if let Self::Server(server) = self {
            let reason = "its weights are behind a server".into();
            return Err(Error::BaseModel { model: format!("at {}", server.address()), reason });
        }
        let downloads = Downloads { progress, confirm: None };
        Loader::new(self, settings, Needs::of(self, settings)?, &downloads)?
            .bundle()
            .map(|(bundle, _)| bundle)
    }

    /// Fails if it is a pack whose models are here, and too large for this machine's memory.
    pub fn check_memory(&self, settings: &Settings) -> Result<()> {
        Needs::of(self, &Settings { offline: true, ..settings.clone() })?.check_memory(self)
    }

    /// Downloads and converts what a first request would.
    pub(crate) fn pull(&self, settings: &Settings, downloads: &Downloads) -> Result<()> {
        if let Self::Server(_) = self {
            return Ok(());
        }
        let needs = Needs::of(self, settings)?;
        // The model may be meant for another machine, as when an image is built.
        if let Err(error) = needs.check_memory(self) {
            downloads.progress.say(format_args!("warning: {error}"));
        }
        Loader::new(self, settings, needs, downloads)?.keep()
    }

    /// The model, and the cache's place for its bundle if the CPU computes with that.
    pub(crate) fn load(
        &self,
        processor: &Processor,
        settings: &Settings,
        downloads: &Downloads,
    ) -> Result<(Model, Option<MappedCache>)> {
        if let Self::Server(server) = self {
            return Ok((server.model()?, None));
        }
        let device = processor.device();
        let from_bundle =
            |bundle, place| Ok((Model::from_bundle(self.pack(), &bundle, device)?, place));
        let needs = Needs::of(self, settings)?;
        if !processor.is_gpu() {
            needs.check_memory(self)?;
        }
        let loader = Loader::new(self, settings, needs, downloads)?;
        if processor.quantizes(settings) {
            let (bundle, place) = loader.bundle()?;
            return from_bundle(bundle, place);
        }
        // A GPU gains nothing by int8, but it keeps blocks packed.
        if !settings.exact
            && let Some((bundle, _)) = loader.kept()?
            && bundle.has_blocks()
        {
            return from_bundle(bundle, None);
        }
        let (files, place) = loader.fetch()?;
        let quantization = Quantization::default_for(self.pack(), &files[0])?;
        if !settings.exact && quantization.gives_blocks(&files[0])? {
            return from_bundle(loader.convert(&files, place.as_ref())?, None);
        }
        Ok((Model::load(self.pack(), &files[0], files.get(1), device)?, None))
    }

    fn pack(&self) -> Option<&Pack> {
        match self {
            Self::Pack(pack) => Some(pack),
            Self::Prompted(_) | Self::Gguf(_) | Self::Server(_) => None,
        }
    }

    /// The pretrained models, each with the settings that find it.
    pub(crate) fn parts(&self, settings: &Settings) -> Vec<(&BaseModel, Settings)> {
        match self {
            Self::Pack(pack) => {
                let encoder =
                    pack.manifest().encoder.iter().map(|base| (base, settings.for_encoder()));
                let base = &pack.manifest().base;
                let mut own = settings.clone();
                // Plain names are written beside any language, and the folder may be that one's.
                let is_plain = pack.manifest().language == Plain::NAME;
                own.base_model.take_if(|folder| is_plain && !holds_model(folder, base));
                [(base, own)].into_iter().chain(encoder).collect()
            }
            Self::Prompted(base) => vec![(base, Settings { base_model: None, ..settings.clone() })],
            Self::Gguf(_) | Self::Server(_) => Vec::new(),
        }
    }
}
