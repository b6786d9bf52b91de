//! BERT as a sentence encoder, such as all-MiniLM-L6-v2. Names mirror the checkpoint's.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Edges, Norm, Precision, attend_grouped, gelu, normalize};
use serde::Deserialize;
use tokenizers::Tokenizer;

use crate::layers::LoraLinear;
use crate::tensor::WeightMatrix;
use crate::weights::Weights;
use crate::weights::{tokenizer, tokenizer_fault};
use crate::{Checkpoint, Error, Result, Segments};

/// A pretrained encoder whose mean state of a text stands for its meaning. It never trains.
pub struct Bert {
    tokenizer: Tokenizer,
    /// The pieces before and after every text.
    frame: [u32; 2],
    word_embeddings: WeightMatrix,
    position_embeddings: WeightMatrix,
    token_type: Tensor<2>,
    norm: LayerNorm,
    layers: Vec<Layer>,
    head_size: usize,
    device: Device,
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_act: String,
    vocab_size: usize,
    type_vocab_size: usize,
    max_position_embeddings: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f32,
}

struct Layer {
    query: LoraLinear,
    key: LoraLinear,
    value: LoraLinear,
    attention_output: LoraLinear,
    attention_norm: LayerNorm,
    intermediate: LoraLinear,
    output: LoraLinear,
    output_norm: LayerNorm,
}

struct LayerNorm {
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
}

impl LayerNorm {
    fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        normalize(input, self.gain.clone(), Norm { centered: true, epsilon: self.epsilon })
            + self.bias.clone()
    }
}

impl Config {
    fn parse(json: &[u8]) -> Result<Self> {
        let fault =
            |cause: &str| Error::Checkpoint(format!("the sentence encoder's config.json: {cause}"));
        let config: Self =
            serde_json::from_slice(json).map_err(|error| fault(&error.to_string()))?;
        let sizes =
            [config.hidden_size, config.type_vocab_size, config.max_position_embeddings / 3];
        if config.model_type != "bert" || config.hidden_act != "gelu" {
            Err(fault("only BERT with GELU is supported"))
        } else if sizes.contains(&0)
            || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            Err(fault("its sizes do not make a model"))
        } else {
            Ok(config)
        }
    }
}

impl Bert {
    /// Loads a checkpoint onto a device.
    pub fn load(checkpoint: &Checkpoint, precision: Precision, device: &Device) -> Result<Self> {
        Self::from_weights(&Weights::new(checkpoint, precision)?, device)
    }

    pub(crate) fn from_weights(weights: &Weights, device: &Device) -> Result<Self> {
        let config = Config::parse(weights.config)?;
        let width = config.hidden_size;
        let inner = config.intermediate_size;
        let table = |name, rows| weights.table(&format!("embeddings.{name}.weight"), [rows, width]);
        let norm = |name: &str| -> Result<_> {
            let part = |part| weights.get(&format!("{name}.LayerNorm.{part}"), [1, width]);
            let gain = part("weight")?.into_tensor(device);
            let bias = part("bias")?.into_tensor(device);
            Ok(LayerNorm { gain, bias, epsilon: config.layer_norm_eps })
        };
        let layer = |at| {
            let path = |name| format!("encoder.layer.{at}.{name}");
            let dense = |name, shape| LoraLinear::load(weights, path(name), shape, device);
            Ok(Layer {
                query: dense("attention.self.query", [width, width])?,
                key: dense("attention.self.key", [width, width])?,
                value: dense("attention.self.value", [width, width])?,
                attention_output: dense("attention.output.dense", [width, width])?,
                attention_norm: norm(&path("attention.output"))?,
                intermediate: dense("intermediate.dense", [inner, width])?,
                output: dense("output.dense", [width, inner])?,
                output_norm: norm(&path("output"))?,
            })
        };
        let tokenizer = tokenizer(weights.tokenizer, config.vocab_size)?;
        let id = |piece| {
            tokenizer.token_to_id(piece).ok_or_else(|| tokenizer_fault(format!("it lacks {piece}")))
        };
        Ok(Self {
            frame: [id("[CLS]")?, id("[SEP]")?],
            tokenizer,
            word_embeddings: table("word_embeddings", config.vocab_size)?,
            position_embeddings: table("position_embeddings", config.max_position_embeddings)?,
            token_type: table("token_type_embeddings", config.type_vocab_size)?
                .select(&[0])
                .into_tensor(device),
            norm: norm("embeddings")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            head_size: width / config.num_attention_heads,
            device: device.clone(),
        })
    }

    /// The width of its states.
    pub fn width(&self) -> usize {
        self.word_embeddings.shape()[1]
    }

    /// The pieces of a text, without the two that frame it.
    pub fn tokenize(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(tokenizer_fault)?.get_ids().to_vec())
    }

    /// The last-layer states of texts, each between its two framing pieces, and whose rows they are.
    /// A text that is longer than the model reads is cut.
    pub fn encode(&self, texts: &[Vec<u32>]) -> (Tensor<2>, Segments) {
        let texts = texts
            .iter()
            .map(|text| &text[..text.len().min(self.position_embeddings.shape()[0] - 2)]);
        let framed: Vec<_> =
            texts.map(|text| [&self.frame[..1], text, &self.frame[1..]].concat()).collect();
        let rows = Segments::new(framed.iter().map(Vec::len));
        let mut edges = Edges::new(0);
        rows.iter().for_each(|text| text.clone().for_each(|_| edges.push_query(text.clone())));
        let edges = Arc::new(edges);
        let positions = framed.iter().flat_map(|text| 0..text.len() as u32);
        let embedded = self.word_embeddings.select(&framed.concat()).into_tensor(&self.device)
            + self.position_embeddings.select(&Vec::from_iter(positions)).into_tensor(&self.device);
        let mut states = self.norm.forward(embedded + self.token_type.clone());
        for layer in &self.layers {
            let [queries, keys, values] =
                [&layer.query, &layer.key, &layer.value].map(|part| part.forward(states.clone()));
            let mixed = attend_grouped(queries, keys, values, self.head_size, &edges);
            states = layer.attention_norm.forward(layer.attention_output.forward(mixed) + states);
            let hidden = gelu(layer.intermediate.forward(states.clone()));
            states = layer.output_norm.forward(layer.output.forward(hidden) + states);
        }
        (states, rows)
    }
}
