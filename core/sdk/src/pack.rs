//! Finding and reading packs.

use std::path::Path;

use namebound_model::Pack;

use crate::{Error, Result, Settings};

/// Each language's default pack.
const BUILT_IN: &[(&str, &[u8])] = &[
    #[cfg(any(feature = "sql", feature = "packs"))]
    ("sql", include_bytes!("../../../packs/sql.pack")),
    #[cfg(any(feature = "man", feature = "packs"))]
    ("shell", include_bytes!("../../../packs/shell.pack")),
    #[cfg(any(feature = "python", feature = "packs"))]
    ("python", include_bytes!("../../../packs/python.pack")),
];

/// Reads a pack's file, and refuses one that was cut or changed.
pub fn read_pack(path: &Path) -> Result<Pack> {
    let refuse = |reason| Error::Pack { pack: path.display().to_string(), reason };
    let bytes = std::fs::read(path).map_err(|error| refuse(format!("{error}; check the path")))?;
    Pack::from_bytes(&bytes).map_err(|error| {
        let fix = match error {
            namebound_model::Error::PackFormat { .. } => "upgrade Namebound",
            _ => "copy or train it again",
        };
        refuse(format!("{error}; {fix}, or name no pack to get the built-in one"))
    })
}

/// The pack that the settings name if it writes this language, or else the built-in one.
pub fn find_pack(language: &str, settings: &Settings) -> Result<Pack> {
    let named = settings.pack.as_deref().map(read_pack).transpose()?;
    if let Some(pack) = named.filter(|pack| pack.manifest().language == language) {
        return Ok(pack);
    }
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == language);
    let (_, bytes) = built_in.ok_or_else(|| Error::NoPack(language.into()))?;
    Pack::from_bytes(bytes).map_err(|error| Error::Pack {
        pack: format!("the built-in {language} pack"),
        reason: format!("{error}; install Namebound again"),
    })
}
