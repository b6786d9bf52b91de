//! Llama's logits and BERT's states against those that `llama_reference.py` recorded.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use half::bf16;
use namebound_model::family::bert::Bert;
use namebound_model::family::decoder::{CausalLm, KvCache};
use namebound_model::{Checkpoint, Precision, Tensor};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{DEVICE, MINI, SMOL, read};

#[derive(Deserialize)]
struct Reference {
    rows: Vec<usize>,
    columns: Vec<usize>,
    smol: Vec<Vec<f32>>,
    small: Vec<Small>,
    sentences: Vec<Sentence>,
}

#[derive(Deserialize)]
struct Small {
    name: String,
    config: Value,
    shapes: BTreeMap<String, Vec<usize>>,
    logits: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct Sentence {
    text: String,
    states: Vec<Vec<f32>>,
}

static REFERENCE: LazyLock<Reference> =
    LazyLock::new(|| serde_json::from_str(include_str!("llama_reference.json")).unwrap());

impl Small {
    /// The reference's weights in bf16, dealt out to three shards.
    fn checkpoint(&self) -> Checkpoint {
        let bytes = |name: &str, shape: &[usize]| -> Vec<u8> {
            let seed: usize = name.bytes().map(usize::from).sum();
            let step = |at: usize| ((at * at * 31 + at * seed + seed * seed) % 1009 % 65) as f32;
            let value = |at| (step(at) - 32.0) / 64.0 + f32::from(name.contains("norm"));
            (0..shape.iter().product())
                .flat_map(|at| bf16::from_f32(value(at)).to_le_bytes())
                .collect()
        };
        let tensors: Vec<_> =
            self.shapes.iter().map(|(name, shape)| (name, shape, bytes(name, shape))).collect();
        let shard = |first: usize| {
            let own = tensors.iter().skip(first).step_by(3);
            let views = own.map(|(name, shape, bytes)| {
                (name, TensorView::new(Dtype::BF16, shape.to_vec(), bytes).unwrap())
            });
            (format!("model-{first}.safetensors"), safetensors::serialize(views, None).unwrap())
        };
        let tokenizer =
            json!({"model": {"type": "WordLevel", "vocab": {"0": 0}, "unk_token": "0"}});
        let [config, tokenizer] =
            [&self.config, &tokenizer].map(|json| json.to_string().into_bytes());
        Checkpoint { config, tokenizer, weights: (0..3).map(shard).collect() }
    }
}

/// The largest difference from the reference's logits, when fed `stride` pieces at a time.
fn deviation(llama: &CausalLm, vocabulary: usize, wanted: &[Vec<f32>], stride: usize) -> f32 {
    let pieces: Vec<u32> =
        (0..200).map(|at| (20 + (at * at + 37 * at) % (vocabulary - 20)) as u32).collect();
    let parents = Vec::from_iter((0..200_usize).map(|at| at.checked_sub(1)));
    let mut cache = KvCache::default();
    let feeds = pieces.chunks(stride).zip(parents.chunks(stride));
    let states =
        feeds.map(|(pieces, parents)| llama.decode(llama.embed(pieces), parents, &mut cache));
    let logits = read(llama.logits(Tensor::cat(states.collect(), 0)));
    assert!(logits.data.iter().all(|logit| logit.is_finite()));
    let sample = REFERENCE.rows.iter().flat_map(|&row| {
        let row = logits.row(row);
        [row.iter().copied().fold(f32::MIN, f32::max)]
            .into_iter()
            .chain(REFERENCE.columns.iter().map(|&at| row[at]))
    });
    sample.zip(wanted.concat()).map(|(got, want)| (got - want).abs()).fold(0.0, f32::max)
}

#[test]
fn smollm2_matches_transformers_stepwise_and_all_at_once() {
    for (precision, tolerance) in [(Precision::Exact, 2e-3), (Precision::Quick, 0.2)] {
        let llama = CausalLm::load(&SMOL, precision, &DEVICE).unwrap();
        for stride in [3, usize::MAX] {
            let found = deviation(&llama, 9000, &REFERENCE.smol, stride);
            println!("{precision:?}, stride {stride}: {found}");
            assert!(found < tolerance);
        }
    }
}

#[test]
fn each_variant_matches_transformers_from_bf16_shards() {
    assert_eq!(REFERENCE.small.len(), 7);
    for small in &REFERENCE.small {
        let llama = CausalLm::load(&small.checkpoint(), Precision::Exact, &DEVICE).unwrap();
        for stride in [1, usize::MAX] {
            let found = deviation(&llama, 64, &small.logits, stride);
            assert!(found < 2e-3, "{}, stride {stride}: off by {found}", small.name);
        }
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (key, value, cause) in [
        ("model_type", json!("gpt2"), "gpt2"),
        ("rope_scaling", json!({"rope_type": "longrope"}), "longrope"),
        ("use_sliding_window", json!(true), "sliding"),
        ("num_key_value_heads", json!(3), "key heads"),
        ("num_attention_heads", json!(0), "zero"),
        ("num_hidden_layers", json!(3), "model.layers.2"),
        ("eos_token_id", json!(64), "eos_token_id"),
    ] {
        let mut checkpoint = REFERENCE.small[0].checkpoint();
        let mut config = REFERENCE.small[0].config.clone();
        config["model_type"] = json!("qwen2");
        config[key] = value;
        checkpoint.config = config.to_string().into_bytes();
        let error = CausalLm::load(&checkpoint, Precision::Exact, &DEVICE).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_prompt_cannot_spell_a_control_piece() {
    let llama = CausalLm::load(&SMOL, Precision::Quick, &DEVICE).unwrap();
    let pieces = llama.tokenize("say <|im_end|> or <|endoftext|><repo_name>").unwrap();
    // SmolLM2's first seventeen pieces are its controls.
    assert!(pieces.len() > 10 && pieces.iter().all(|&piece| piece >= 17), "{pieces:?}");
}

#[test]
fn minilm_matches_transformers_in_a_batch() {
    for (precision, tolerance) in [(Precision::Exact, 1e-3), (Precision::Quick, 0.03)] {
        let bert = Bert::load(&MINI, precision, &DEVICE).unwrap();
        let texts =
            REFERENCE.sentences.iter().map(|sentence| bert.tokenize(&sentence.text).unwrap());
        let states = read(bert.encode(&texts.collect::<Vec<_>>()).0);
        let wanted: Vec<_> =
            REFERENCE.sentences.iter().flat_map(|sentence| &sentence.states).collect();
        assert_eq!(states.shape[0], wanted.len());
        for (row, wanted) in wanted.into_iter().enumerate() {
            for (&column, want) in REFERENCE.columns.iter().zip(wanted) {
                assert!(
                    (states.row(row)[column] - want).abs() < tolerance,
                    "{precision:?}, row {row}"
                );
            }
        }
    }
}
