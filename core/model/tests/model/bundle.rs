//! Int8 bundles against the checkpoints that they are made of.

use std::sync::LazyLock;

use namebound::{Settings, find_pack};
use namebound_model::family::decoder::{CausalLm, KvCache};
use namebound_model::family::t5::{Position, T5};
use namebound_model::{Bundle, Error, HostMatrix, Model, Pack, Precision, Segments, Tensor};

use crate::{DEVICE, SMOL, T5_FILES, T5_SMALL, read};

pub const CODE: &str = "def total(orders):\n    \"\"\"Adds up what was paid, in cents.\"\"\"\n    \
    return sum(order.amount for order in orders if order.is_paid)\n";

static PLAIN_T5: LazyLock<Bundle> = LazyLock::new(|| Bundle::new(None, &T5_FILES, None).unwrap());

/// The mean Kullback-Leibler divergence of each row's distribution from the exact one, in nats.
pub fn divergence(exact: Tensor<2>, rounded: Tensor<2>) -> f32 {
    let logs = |logits| burn::tensor::activation::log_softmax(logits, 1);
    let exact = logs(exact);
    let rounded = logs(rounded);
    read((exact.clone().exp() * (exact - rounded)).sum_dim(1).mean_dim(0)).data[0]
}

#[test]
fn rounded_t5_predicts_as_the_checkpoint_does() {
    let logits = |t5: &T5| {
        let ids = Vec::from_iter((0..40).map(|at| 3 + (at * at + 37 * at) % 9000));
        let sequences = Segments::new([ids.len()]);
        let mut cache = t5.start(t5.encode(t5.embed(&ids), &sequences), sequences);
        let position = |at: usize| Position { sequence: 0, parent: at.checked_sub(1) };
        t5.logits(t5.decode(t5.embed(&ids), &Vec::from_iter((0..40).map(position)), &mut cache))
    };
    let stored = Bundle::from_bytes(PLAIN_T5.as_bytes().to_vec()).unwrap();
    let rounded = T5::from_bundle(&stored, &DEVICE).unwrap();
    let found = divergence(logits(&T5_SMALL), logits(&rounded));
    println!("{found}");
    assert!(found > 0.0 && found < 0.002, "{found}");
    assert!(stored.as_bytes().len() < 65_000_000);
}

#[test]
fn rounded_smollm2_predicts_as_the_checkpoint_does() {
    let logits = |llama: CausalLm| {
        let pieces = llama.tokenize(CODE).unwrap();
        let parents = Vec::from_iter((0..pieces.len()).map(|at| at.checked_sub(1)));
        llama.logits(llama.decode(llama.embed(&pieces), &parents, &mut KvCache::default()))
    };
    let exact = CausalLm::load(&SMOL, Precision::Exact, &DEVICE).unwrap();
    let rounded = CausalLm::from_bundle(&Bundle::new(None, &SMOL, None).unwrap(), &DEVICE);
    let found = divergence(logits(exact), logits(rounded.unwrap()));
    println!("{found}");
    assert!(found > 0.0 && found < 0.006, "{found}");
}

#[test]
fn a_bundle_goes_only_with_its_own_pack_and_base_model() {
    let pack = find_pack("sql", &Settings::default()).unwrap();
    let error = Model::from_bundle(Some(&pack), &PLAIN_T5, &DEVICE).err().unwrap();
    assert!(error.to_string().contains("another pack"), "{error}");

    let mut values = pack.values().unwrap();
    let name = "adapter.encoder.block.0.layer.0.SelfAttention.k.down";
    values.insert(name.into(), HostMatrix { shape: [32, 3], data: vec![0.0; 96] });
    let misfit = Pack::new(pack.manifest().clone(), &values);
    let error = Bundle::new(Some(&misfit), &T5_FILES, None).unwrap_err();
    assert!(error.to_string().contains(&format!("{name} to be [32, 512]")), "{error}");
}

#[test]
fn a_bundle_of_the_first_format_still_loads() {
    let mut bytes = PLAIN_T5.as_bytes().to_vec();
    let at = bytes.windows(10).rposition(|window| window == br#""format":2"#).unwrap();
    assert!(!bytes[at..].windows(8).any(|window| window == br#""blocks""#));
    bytes[at + 9] = b'1';
    T5::from_bundle(&Bundle::from_bytes(bytes).unwrap(), &DEVICE).unwrap();
}

#[test]
fn a_cut_bundle_and_another_format_are_refused() {
    let bytes = PLAIN_T5.as_bytes();
    let tail = &bytes[bytes.len() - 100_000..];
    let at = tail.windows(10).position(|window| window == br#""format":2"#).unwrap();
    let later = [&bytes[..64], &tail[..at + 9], b"7", &tail[at + 10..]].concat();
    for (damaged, cause) in [
        (Vec::new(), "cut short"),
        (bytes[..5000].to_vec(), "cut short"),
        ([&bytes[..64], tail].concat(), "outside"),
        (later, "format 7"),
    ] {
        let error = Bundle::from_bytes(damaged).unwrap_err();
        assert!(matches!(&error, Error::Bundle(found) if found.contains(cause)), "{error}");
    }
}
