//! Which model writes a language, found out without loading it.

use namebound_model::{BaseModel, Checkpoint, Model, Pack};

use crate::{BaseState, Error, Progress, Result, Settings, fetch_base, find_pack, inspect_base};

/// The generator for a language that has no pack.
const DEFAULT_GENERATOR: &str =
    "HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951";

/// What a language's model is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// A trained pack over its base model.
    Pack(Box<Pack>),
    /// A stock model with the best entities in its prompt.
    Prompted(BaseModel),
}

impl Recipe {
    /// The generator that the settings name, or else the language's [pack](find_pack), or else the
    /// default generator.
    pub fn find(language: &str, settings: &Settings) -> Result<Self> {
        let name = match &settings.generator {
            Some(name) => name,
            None => match find_pack(language, settings) {
                Err(Error::NoPack(_)) => DEFAULT_GENERATOR,
                pack => return Ok(Self::Pack(Box::new(pack?))),
            },
        };
        let pinned = name.rsplit_once('@').filter(|_| !std::path::Path::new(name).is_dir());
        let (id, revision) = pinned.unwrap_or((name, "main"));
        Ok(Self::Prompted(BaseModel {
            id: id.into(),
            revision: revision.into(),
            ..BaseModel::default()
        }))
    }

    /// Whether its model spells its code.
    pub fn writes_text(&self) -> bool {
        match self {
            Self::Pack(pack) => pack.manifest().architecture.text.is_some(),
            Self::Prompted(_) => true,
        }
    }

    /// Each pretrained model that it needs, and what [`inspect_base`] says of that.
    pub fn inspect(&self, settings: &Settings) -> Vec<(&BaseModel, Result<BaseState>)> {
        let parts = self.parts(settings).into_iter();
        parts.map(|(base, settings)| (base, inspect_base(base, &settings))).collect()
    }

    /// The generator's files, and then the encoder's if there is one.
    pub(crate) fn fetch(&self, settings: &Settings, progress: Progress) -> Result<Vec<Checkpoint>> {
        self.parts(settings)
            .iter()
            .map(|(base, settings)| fetch_base(base, settings, progress))
            .collect()
    }

    pub(crate) fn load(&self, files: &[Checkpoint]) -> Result<Model> {
        Ok(match self {
            Self::Pack(pack) => Model::load_with_encoder(pack, &files[0], files.get(1))?,
            Self::Prompted(_) => Model::prompted(&files[0])?,
        })
    }

    /// The pretrained models, each with the settings that find it.
    fn parts(&self, settings: &Settings) -> Vec<(&BaseModel, Settings)> {
        match self {
            Self::Pack(pack) => {
                let encoder =
                    pack.manifest().encoder.iter().map(|base| (base, settings.for_encoder()));
                [(&pack.manifest().base, settings.clone())].into_iter().chain(encoder).collect()
            }
            Self::Prompted(base) => vec![(base, Settings { base_model: None, ..settings.clone() })],
        }
    }
}
