//! Going on from a finished pack.

use std::path::Path;

use namebound_model::{Device, Manifest, Parameters};

use crate::{Error, Result};

/// The pack's weights. `manifest` takes over its labels, which they depend on, and its credits.
pub(crate) fn inherit(path: &Path, manifest: &mut Manifest, device: &Device) -> Result<Parameters> {
    let pack = namebound::read_pack(path)?;
    let earlier = pack.manifest();
    let agreements = [
        (earlier.language == manifest.language, "language"),
        (earlier.base.sha256 == manifest.base.sha256, "base model"),
        (earlier.encoder == manifest.encoder, "sentence encoder"),
        (earlier.architecture == manifest.architecture, "architecture"),
        (earlier.labels.keywords == manifest.labels.keywords, "list of keywords"),
    ];
    if let Some((_, part)) = agreements.into_iter().find(|(agrees, _)| !agrees) {
        let reason = format!("it has another {part} than this run; match it, or remove start_from");
        return Err(Error::content(path, reason));
    }
    manifest.labels.clone_from(&earlier.labels);
    manifest.data.retain(|set| !earlier.data.contains(set));
    manifest.data.splice(..0, earlier.data.iter().cloned());
    let values = pack.values()?.into_iter();
    Ok(values.map(|(name, values)| (name, values.into_tensor(device))).collect())
}
