//! Going on from a finished pack.

use std::path::Path;

use namebound_model::{
    Device, EntityText, LinkRetriever, Manifest, Parameters, T5Generator, Tensor,
};

use crate::{Error, Result};

/// The pack's weights, with those of `fresh` for the keywords and inputs that it lacks, and zeros
/// for new traits. `manifest` takes over its other labels, which the weights depend on, and its
/// credits. The pack's fingerprint comes second.
pub(crate) fn inherit(
    path: &Path,
    manifest: &mut Manifest,
    fresh: &Parameters,
    device: &Device,
) -> Result<(Parameters, String)> {
    let pack = namebound::read_pack(path)?;
    let earlier = pack.manifest();
    // Links have the same shape either way, and further training adapts to them.
    let mut architecture = earlier.architecture.clone();
    architecture.linking = manifest.architecture.linking;
    architecture.history |= manifest.architecture.history;
    if (architecture.reads, manifest.architecture.reads) == (EntityText::Name, EntityText::Comment)
    {
        architecture.reads = EntityText::Comment;
    }
    let agreements = [
        (earlier.language == manifest.language, "language"),
        (earlier.base.sha256 == manifest.base.sha256, "base model"),
        (earlier.encoder == manifest.encoder, "sentence encoder"),
        (architecture == manifest.architecture, "architecture"),
    ];
    if let Some((_, part)) = agreements.into_iter().find(|(agrees, _)| !agrees) {
        let reason = format!("it has another {part} than this run; match it, or remove start_from");
        return Err(Error::content(path, reason));
    }
    let keywords = std::mem::take(&mut manifest.labels.keywords);
    let values = pack.values()?.into_iter();
    let mut parameters: Parameters =
        values.map(|(name, values)| (name, values.into_tensor(device))).collect();
    for (name, start) in fresh {
        parameters.entry(name.clone()).or_insert_with(|| start.clone());
    }
    for name in T5Generator::KEYWORD_ROWS {
        if let (Some(learned), Some(fresh)) = (parameters.get_mut(name), fresh.get(name)) {
            *learned = keyword_rows((&earlier.labels.keywords, learned), (&keywords, fresh));
        }
    }
    let mut new_traits = std::mem::take(&mut manifest.labels.traits);
    new_traits.retain(|name| !earlier.labels.traits.contains(name));
    manifest.labels.clone_from(&earlier.labels);
    manifest.labels.keywords = keywords;
    if let Some(learned) = parameters.get_mut(LinkRetriever::TRAIT_COLUMNS)
        && !new_traits.is_empty()
    {
        *learned = with_zero_columns(learned, earlier.labels.traits.len(), new_traits.len());
        manifest.labels.traits.extend(new_traits);
    }
    manifest.data.retain(|set| !earlier.data.contains(set));
    manifest.data.splice(..0, earlier.data.iter().cloned());
    Ok((parameters, pack.fingerprint().to_owned()))
}

/// The matrix with `count` columns of zeros after its first `at`.
fn with_zero_columns(matrix: &Tensor<2>, at: usize, count: usize) -> Tensor<2> {
    let [rows, columns] = matrix.dims();
    let before = matrix.clone().narrow(1, 0, at);
    let after = matrix.clone().narrow(1, at, columns - at);
    Tensor::cat(vec![before, Tensor::zeros([rows, count], &matrix.device()), after], 1)
}

type Rows<'a> = (&'a [String], &'a Tensor<2>);

fn keyword_rows((known, learned): Rows, (wanted, fresh): Rows) -> Tensor<2> {
    let row = |table: &Tensor<2>, at: usize| table.clone().narrow(0, at, 1);
    let rows = wanted.iter().enumerate().map(|(at, keyword)| {
        let place = known.iter().position(|own| own == keyword);
        place.map_or_else(|| row(fresh, 1 + at), |place| row(learned, 1 + place))
    });
    Tensor::cat([row(learned, 0)].into_iter().chain(rows).collect(), 0)
}

#[cfg(test)]
mod tests {
    use namebound_model::HostMatrix;

    use super::*;

    #[test]
    fn new_traits_start_with_no_effect() {
        let learned = HostMatrix { shape: [2, 2], data: vec![1.0, 2.0, 3.0, 4.0] };
        let grown = with_zero_columns(&learned.into_tensor(&Device::flex()), 1, 1);
        let grown = pollster::block_on(HostMatrix::read(grown)).unwrap();
        assert_eq!(grown.data, [1.0, 0.0, 2.0, 3.0, 0.0, 4.0]);
    }

    #[test]
    fn a_keyword_keeps_its_row_wherever_it_moves_and_a_new_one_starts_afresh() {
        let table = |data: Vec<f32>| {
            HostMatrix { shape: [data.len(), 1], data }.into_tensor(&Device::flex())
        };
        let known = ["a", "gone", "b"].map(String::from);
        let wanted = ["b", "new", "a"].map(String::from);
        let learned = table(vec![0.0, 1.0, 2.0, 3.0]);
        let fresh = table(vec![10.0, 11.0, 12.0, 13.0]);
        let rows = keyword_rows((&known, &learned), (&wanted, &fresh));
        assert_eq!(pollster::block_on(HostMatrix::read(rows)).unwrap().data, [0.0, 3.0, 12.0, 1.0]);
    }
}
