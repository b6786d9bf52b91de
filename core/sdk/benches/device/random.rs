//! Seeded random checkpoints with the shapes of T5-small and SmolLM2-135M.

use std::collections::BTreeMap;

use namebound::Checkpoint;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};

pub fn t5_small() -> Checkpoint {
    let vocabulary = 32128;
    let width = 512;
    let inner = 2048;
    let heads = 8;
    let size = 64;
    let layers = 6;
    let mut weights = Weights::new(1);
    weights.add("shared", &[vocabulary, width], 0.0, 1.0);
    for stack in ["encoder", "decoder"] {
        let kinds = &["SelfAttention", "EncDecAttention"][..1 + usize::from(stack == "decoder")];
        for block in 0..layers {
            let layer = |at| format!("{stack}.block.{block}.layer.{at}");
            for (at, kind) in kinds.iter().enumerate() {
                // T5 does not scale its attention scores, so its queries start small.
                let deviation = ((width * size) as f32).sqrt().recip();
                weights.add(&format!("{}.{kind}.q", layer(at)), &[width, width], 0.0, deviation);
                for part in ["k", "v", "o"] {
                    weights.linear(&format!("{}.{kind}.{part}", layer(at)), [width, width]);
                }
            }
            let last = layer(kinds.len());
            weights.linear(&format!("{last}.DenseReluDense.wi"), [inner, width]);
            weights.linear(&format!("{last}.DenseReluDense.wo"), [width, inner]);
            for at in 0..=kinds.len() {
                weights.norm(&format!("{}.layer_norm", layer(at)), width);
            }
        }
        let bias = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias");
        weights.add(&bias, &[32, heads], 0.0, 1.0);
        weights.norm(&format!("{stack}.final_layer_norm"), width);
    }
    weights.finish(json!({
        "model_type": "t5", "vocab_size": vocabulary, "d_model": width, "d_ff": inner,
        "num_heads": heads, "d_kv": size, "num_layers": layers,
    }))
}

pub fn smollm2() -> Checkpoint {
    let vocabulary = 49152;
    let width = 576;
    let inner = 1536;
    let heads = 9;
    let key_heads = 3;
    let layers = 30;
    let key_width = width / heads * key_heads;
    let mut weights = Weights::new(2);
    weights.linear("model.embed_tokens", [vocabulary, width]);
    for layer in 0..layers {
        let path = |name| format!("model.layers.{layer}.{name}");
        for (name, shape) in [
            ("self_attn.q_proj", [width, width]),
            ("self_attn.k_proj", [key_width, width]),
            ("self_attn.v_proj", [key_width, width]),
            ("self_attn.o_proj", [width, width]),
            ("mlp.gate_proj", [inner, width]),
            ("mlp.up_proj", [inner, width]),
            ("mlp.down_proj", [width, inner]),
        ] {
            weights.linear(&path(name), shape);
        }
        weights.norm(&path("input_layernorm"), width);
        weights.norm(&path("post_attention_layernorm"), width);
    }
    weights.norm("model.norm", width);
    weights.finish(json!({
        "model_type": "llama", "vocab_size": vocabulary, "hidden_size": width,
        "intermediate_size": inner, "num_attention_heads": heads, "num_key_value_heads": key_heads,
        "num_hidden_layers": layers, "rms_norm_eps": 1e-5, "max_position_embeddings": 8192,
        "rope_theta": 1e5, "tie_word_embeddings": true, "eos_token_id": 1,
    }))
}

/// An f32 safetensors file.
pub fn serialize(tensors: &BTreeMap<String, (Vec<usize>, Vec<u8>)>) -> Vec<u8> {
    let views = tensors.iter().map(|(name, (shape, bytes))| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).expect("the bytes fill the shape"))
    });
    let format = [("format".into(), "pt".into())].into();
    safetensors::serialize(views, Some(format)).expect("the tensors are well formed")
}

struct Weights {
    rng: StdRng,
    tensors: BTreeMap<String, (Vec<usize>, Vec<u8>)>,
}

impl Weights {
    fn new(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed), tensors: BTreeMap::new() }
    }

    /// Uniform values.
    fn add(&mut self, name: &str, shape: &[usize], mean: f32, deviation: f32) {
        let mut bytes = vec![0; 4 * shape.iter().product::<usize>()];
        self.rng.fill_bytes(&mut bytes);
        let scale = deviation * 3.0_f32.sqrt() / i32::MAX as f32;
        for value in bytes.as_chunks_mut().0 {
            *value = (mean + i32::from_le_bytes(*value) as f32 * scale).to_le_bytes();
        }
        self.tensors.insert(format!("{name}.weight"), (shape.into(), bytes));
    }

    fn linear(&mut self, name: &str, shape: [usize; 2]) {
        self.add(name, &shape, 0.0, (shape[1] as f32).sqrt().recip());
    }

    fn norm(&mut self, name: &str, width: usize) {
        self.add(name, &[width], 1.0, 0.1);
    }

    fn finish(self, config: Value) -> Checkpoint {
        let pieces = json!({"<pad>": 0, "</s>": 1, "<unk>": 2});
        let tokenizer =
            json!({"model": {"type": "WordLevel", "vocab": pieces, "unk_token": "<unk>"}});
        let [config, tokenizer] = [config, tokenizer].map(|json| json.to_string().into_bytes());
        let weights = [("model.safetensors".into(), serialize(&self.tensors).into())].into();
        Checkpoint { config, tokenizer, weights, optional: Default::default() }
    }
}
