//! Bundles with blocks of four bits, and the stream that makes them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use namebound_model::family::decoder::{CausalLm, KvCache};
use namebound_model::{
    Bundle, Checkpoint, Device, Error, FileBytes, HostMatrix, Manifest, MappedFile, Model, Pack,
    Precision, Quantization, Tensor, TextArchitecture,
};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use crate::bundle::{CODE, divergence};
use crate::{DEVICE, SMOL, read};

/// Neither is a whole number of superblocks or of strips.
const WIDTH: usize = 160;
const VOCABULARY: usize = 300;
/// Not a whole number of blocks, so the matrix that reads it falls back to int8.
const INNER: usize = 200;

type Stored = (String, Vec<usize>, Vec<u8>);

/// A Llama of one block. `edit` gets each tensor's name and values.
fn random_llama(edit: impl Fn(&str, &mut [f32])) -> Checkpoint {
    llama_of(&random_tensors(edit))
}

/// The embeddings come first.
fn random_tensors(edit: impl Fn(&str, &mut [f32])) -> Vec<Stored> {
    let rng = &mut StdRng::seed_from_u64(1);
    let layer = |name| format!("model.layers.0.{name}.weight");
    let mut shapes = vec![
        ("model.embed_tokens.weight".into(), vec![VOCABULARY, WIDTH]),
        ("model.norm.weight".into(), vec![WIDTH]),
        (layer("input_layernorm"), vec![WIDTH]),
        (layer("post_attention_layernorm"), vec![WIDTH]),
        (layer("mlp.gate_proj"), vec![INNER, WIDTH]),
        (layer("mlp.up_proj"), vec![INNER, WIDTH]),
        (layer("mlp.down_proj"), vec![WIDTH, INNER]),
    ];
    let attention =
        ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"];
    shapes.extend(attention.map(|name| (layer(name), vec![WIDTH, WIDTH])));
    Vec::from_iter(shapes.into_iter().map(|(name, shape)| {
        let range = if shape.len() == 1 { 0.5..1.5 } else { -0.1..0.1 };
        let count: usize = shape.iter().product();
        let mut values = Vec::from_iter((0..count).map(|_| rng.random_range(range.clone())));
        edit(&name, &mut values);
        (name, shape, Vec::from_iter(values.into_iter().flat_map(f32::to_le_bytes)))
    }))
}

fn llama_of(tensors: &[Stored]) -> Checkpoint {
    let views = tensors.iter().map(|(name, shape, bytes)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
    });
    let config = json!({
        "model_type": "llama", "vocab_size": VOCABULARY, "hidden_size": WIDTH,
        "intermediate_size": INNER, "num_hidden_layers": 1, "num_attention_heads": 5,
        "rms_norm_eps": 1e-5, "max_position_embeddings": 64, "rope_theta": 1e4,
        "tie_word_embeddings": true, "eos_token_id": 0,
    });
    let tokenizer = json!({"model": {"type": "WordLevel", "vocab": {"0": 0}, "unk_token": "0"}});
    let file = safetensors::serialize(views, None).unwrap();
    Checkpoint {
        config: config.to_string().into_bytes(),
        tokenizer: tokenizer.to_string().into_bytes(),
        weights: [("model.safetensors".into(), file.into())].into(),
        optional: BTreeMap::new(),
    }
}

fn write(checkpoint: &Checkpoint, output: &mut dyn Write) -> Result<(), Error> {
    Bundle::write(None, checkpoint, None, Quantization::FourBits, output)
}

fn four_bits(checkpoint: &Checkpoint) -> Bundle {
    let mut bytes = Vec::new();
    write(checkpoint, &mut bytes).unwrap();
    Bundle::from_bytes(bytes).unwrap()
}

/// The logits of a prompt, and of one more step after it.
fn logits(model: &CausalLm, tokens: &[u32]) -> Tensor<2> {
    let last = tokens.len() - 1;
    let mut cache = KvCache::default();
    let prompt = prefill(model, &tokens[..last], &mut cache, &Vec::from_iter(0..last)).unwrap();
    let step = model.decode(model.embed(&tokens[last..]), &[Some(last - 1)], &mut cache);
    read(model.logits(Tensor::cat(vec![prompt, step], 0))).into_tensor(&Device::flex())
}

/// Reads more of the one text that the cache has.
fn prefill(
    model: &CausalLm,
    tokens: &[u32],
    cache: &mut KvCache,
    wanted: &[usize],
) -> Option<Tensor<2>> {
    let parents = (cache.rows()..).take(tokens.len()).map(|row| row.checked_sub(1));
    model.prefill(model.embed(tokens), &Vec::from_iter(parents), cache, wanted)
}

/// A prompt with the likeliest tokens after it, and the logits that each was chosen by. No token
/// may come twice, or a model with tied random weights would only repeat the last.
fn generate(model: &CausalLm, prompt: &[u32], steps: usize) -> (Vec<u32>, Tensor<2>) {
    let mut tokens = prompt.to_vec();
    let mut cache = KvCache::default();
    let mut state = prefill(model, prompt, &mut cache, &[prompt.len() - 1]).unwrap();
    let mut all = Vec::new();
    for _ in 0..steps {
        let logits = read(model.logits(state));
        let fresh = (0..).zip(&logits.data).filter(|(token, _)| !tokens.contains(token));
        let token = fresh.max_by(|left, right| left.1.total_cmp(right.1)).unwrap().0;
        tokens.push(token);
        all.push(logits.into_tensor(&Device::flex()));
        state = model.decode(model.embed(&[token]), &[Some(cache.rows() - 1)], &mut cache);
    }
    (tokens, Tensor::cat(all, 0))
}

#[test]
fn a_small_model_generates_alike_on_the_test_device_and_the_cpu() {
    let checkpoint = random_llama(|_, _| ());
    let bundle = four_bits(&checkpoint);
    assert!(bundle.has_blocks() && !Bundle::new(None, &checkpoint, None).unwrap().has_blocks());
    let tokens = [5, 299, 31, 32, 0, 170, 288];
    let exact = CausalLm::load(&checkpoint, Precision::Exact, &Device::flex()).unwrap();
    let [on_cpu, on_device] = [&Device::flex(), &*DEVICE]
        .map(|device| logits(&CausalLm::from_bundle(&bundle, device).unwrap(), &tokens));
    let found = divergence(logits(&exact, &tokens), on_device.clone());
    assert!(found > 0.0 && found < 0.01, "{found}");
    let found = divergence(on_cpu, on_device);
    assert!(found < 5e-4, "{found}");

    // The cache outgrows its room twice on the way.
    let steps = 12;
    let model = CausalLm::from_bundle(&bundle, &DEVICE).unwrap();
    let (written, by_steps) = generate(&model, &tokens, steps);
    let on_cpu = CausalLm::from_bundle(&bundle, &Device::flex()).unwrap();
    let at_once = logits(&on_cpu, &written).narrow(0, tokens.len() - 1, steps);
    let found = divergence(at_once, by_steps);
    assert!(found < 5e-4, "{found} for {written:?}");
}

#[test]
fn an_output_layer_that_copies_the_embeddings_is_kept_once() {
    let mut tensors = random_tensors(|_, _| ());
    let alone = four_bits(&llama_of(&tensors));
    let (_, shape, bytes) = tensors[0].clone();
    tensors.push(("lm_head.weight".into(), shape, bytes));
    let copied = four_bits(&llama_of(&tensors));
    assert_eq!(copied.weight_bytes(), alone.weight_bytes());
    let [alone, copied] = [&alone, &copied].map(|bundle| {
        read(logits(&CausalLm::from_bundle(bundle, &Device::flex()).unwrap(), &[5, 299, 31])).data
    });
    assert_eq!(copied, alone);

    let weight_bytes = four_bits(&llama_of(&tensors)).weight_bytes();
    *tensors.last_mut().unwrap().2.last_mut().unwrap() ^= 0x80;
    assert!(four_bits(&llama_of(&tensors)).weight_bytes() > weight_bytes);
}

#[test]
fn packs_of_five_bits_share_a_bundle_and_keep_their_adapters_out_of_it() {
    let checkpoint = random_llama(|_, _| ());
    let pack = |adapted_layers, values: &BTreeMap<String, HostMatrix>| {
        let mut text = TextArchitecture::default();
        text.adapted_layers = adapted_layers;
        text.entity_tokens = false;
        text.five_bits = true;
        let mut manifest = Manifest::default();
        manifest.architecture.lora_rank = 1;
        manifest.architecture.text = Some(text);
        Pack::new(manifest, values)
    };
    let factor = |name| {
        let ones = HostMatrix { shape: [1, WIDTH], data: vec![1.0; WIDTH] };
        (format!("adapter.model.layers.0.self_attn.q_proj.{name}"), ones)
    };
    let frozen = pack(0, &BTreeMap::new());
    let adapted = pack(1, &["down", "up"].map(factor).into());
    let [shared, own] =
        [&frozen, &adapted].map(|it| Bundle::new(Some(it), &checkpoint, None).unwrap());
    assert_eq!(shared.as_bytes(), own.as_bytes());
    assert!(shared.has_blocks() && shared.weight_bytes() > four_bits(&checkpoint).weight_bytes());
    // The adapters are asked for when the model loads, and this pack has only the first.
    let error = Model::from_bundle(Some(&adapted), &shared, &DEVICE).err().unwrap();
    assert!(error.to_string().contains("k_proj.down, which the pack lacks"), "{error}");
}

#[test]
fn smollm2_in_four_bits_predicts_nearly_as_the_checkpoint_does() {
    let exact = CausalLm::load(&SMOL, Precision::Exact, &DEVICE).unwrap();
    let bundle = four_bits(&SMOL);
    let tokens = exact.tokenize(CODE).unwrap();
    let rounded = CausalLm::from_bundle(&bundle, &DEVICE).unwrap();
    let found = divergence(logits(&exact, &tokens), logits(&rounded, &tokens));
    println!("{found} in {} bytes", bundle.as_bytes().len());
    assert!(found > 0.0 && found < 0.2, "{found}");
    assert!(bundle.as_bytes().len() < 92_000_000);

    let on_cpu = CausalLm::from_bundle(&bundle, &Device::flex()).unwrap();
    let whole = prefill(&on_cpu, &tokens[..20], &mut KvCache::default(), &[19, 17]).unwrap();
    let mut cache = KvCache::default();
    assert!(prefill(&on_cpu, &tokens[..17], &mut cache, &[]).is_none());
    let in_parts = prefill(&on_cpu, &tokens[17..20], &mut cache, &[2, 0]).unwrap();
    assert_eq!(read(in_parts).data, read(whole).data);
    assert_eq!(Quantization::default_for(None, &SMOL).unwrap(), Quantization::Int8);
}

#[test]
fn each_tensor_is_written_and_released_before_the_next_is_read() {
    struct Counted(FileBytes, Arc<AtomicUsize>);
    impl AsRef<[u8]> for Counted {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    impl MappedFile for Counted {
        fn release(&self) {
            self.1.fetch_add(1, Relaxed);
        }
    }
    /// The bytes that were written between each release and the next.
    struct Tally(BTreeMap<usize, usize>, Arc<AtomicUsize>);
    impl Write for Tally {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            *self.0.entry(self.1.load(Relaxed)).or_default() += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let releases = Arc::new(AtomicUsize::new(0));
    let mut checkpoint = SMOL.clone();
    for file in checkpoint.weights.values_mut() {
        *file = FileBytes::mapped(Counted(file.clone(), releases.clone()));
    }
    let mut tally = Tally(BTreeMap::new(), releases);
    write(&checkpoint, &mut tally).unwrap();
    // The embeddings alone are 21 MB.
    assert!(tally.0.len() > 270 && tally.0.values().all(|&bytes| bytes < 16_000_000));
}

#[test]
fn bad_weights_a_full_disk_and_damaged_contents_are_errors() {
    for bad in [f32::NAN, f32::INFINITY] {
        let spoil = |name: &str, values: &mut [f32]| {
            if name.contains("up_proj") {
                values[777] = bad;
            }
        };
        let error = write(&random_llama(spoil), &mut io::sink()).unwrap_err().to_string();
        assert!(error.contains("up_proj.weight is empty or holds a value that is not"), "{error}");
    }
    let checkpoint = random_llama(|_, _| ());
    let full = write(&checkpoint, &mut &mut [0; 50_000][..]);
    assert!(matches!(full, Err(Error::Write(_))), "{full:?}");

    let sound = four_bits(&checkpoint);
    let at = sound.as_bytes().windows(6).rposition(|window| window == br#""Q4_K""#).unwrap();
    for (digit, cause) in [(b'2', "blocks of type \"Q2_K\""), (b'6', "does not fill its shape")] {
        let mut damaged = sound.as_bytes().to_vec();
        damaged[at + 2] = digit;
        let loaded = CausalLm::from_bundle(&Bundle::from_bytes(damaged).unwrap(), &DEVICE);
        let error = loaded.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
