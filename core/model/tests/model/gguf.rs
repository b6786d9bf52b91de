//! Files from llama.cpp's own tools, against what `gguf_reference.py` recorded of their originals.

use std::sync::LazyLock;

use namebound_model::family::decoder::{CausalLm, KvCache};
use namebound_model::{Bundle, Checkpoint, Precision, Result};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;
use serde_json::Value;
use tokenizers::Tokenizer;

use crate::{DEVICE, read};

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    template: String,
    rows: Vec<usize>,
    columns: Vec<usize>,
    files: Vec<Original>,
}

#[derive(Deserialize)]
struct Original {
    name: String,
    pieces: Vec<Vec<u32>>,
    logits: Vec<Vec<f32>>,
}

static REFERENCE: LazyLock<Reference> =
    LazyLock::new(|| serde_json::from_str(include_str!("gguf_reference.json")).unwrap());

fn original(name: &str) -> &'static Original {
    REFERENCE.files.iter().find(|file| file.name == name).unwrap()
}

/// A file's bytes, which a test may change in place.
struct File(Vec<u8>);

impl File {
    fn named(name: &str) -> Self {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/model/gguf");
        Self(std::fs::read(format!("{folder}/{name}.gguf")).unwrap())
    }

    /// Where a whole key, name or token ends.
    fn end_of(&self, text: &str) -> usize {
        let stored = [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat();
        self.0.windows(stored.len()).position(|bytes| bytes == stored).unwrap() + stored.len()
    }

    fn write(mut self, at: usize, bytes: &[u8]) -> Self {
        self.0[at..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    /// Overwrites what lies `skip` bytes after a key or name.
    fn after(self, name: &str, skip: usize, bytes: &[u8]) -> Self {
        let at = self.end_of(name) + skip;
        self.write(at, bytes)
    }

    /// Gives a key another number.
    fn set(self, key: &str, number: u32) -> Self {
        self.after(key, 4, &number.to_le_bytes())
    }

    fn rename(self, from: &str, to: &str) -> Self {
        assert_eq!(from.len(), to.len());
        let at = self.end_of(from) - from.len();
        self.write(at, to.as_bytes())
    }

    /// Adds so many bytes to a token. A multiple of 32 keeps the tensors aligned.
    fn lengthen(mut self, token: &str, bytes: usize) -> Self {
        let end = self.end_of(token);
        self.0.splice(end..end, vec![b'x'; bytes]);
        self.write(end - token.len() - 8, &((token.len() + bytes) as u64).to_le_bytes())
    }

    /// Adds a key with a u32 or a string. A second key keeps the tensors aligned.
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let string = |text: &str| [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat();
        let mut added = string(key);
        match value.into() {
            Value::String(text) => added.extend([&[8, 0, 0, 0][..], &string(&text)].concat()),
            number => added.extend(((number.as_u64().unwrap() << 32) | 4).to_le_bytes()),
        }
        added.extend(string(&"x".repeat(32 - (added.len() + 13) % 32)));
        added.extend([0; 5]);
        self.0[16] += 2;
        self.0.splice(24..24, added);
        self
    }

    fn checkpoint(self) -> Result<Checkpoint> {
        Checkpoint::from_gguf(self.0)
    }

    fn exact(self) -> CausalLm {
        CausalLm::load(&self.checkpoint().unwrap(), Precision::Exact, &DEVICE).unwrap()
    }
}

fn logits(model: &CausalLm, pieces: &[u32]) -> namebound_model::HostMatrix {
    let parents = Vec::from_iter((0..pieces.len()).map(|at| at.checked_sub(1)));
    read(model.logits(model.decode(model.embed(pieces), &parents, &mut KvCache::default())))
}

/// The largest difference from the original's logits.
fn deviation(model: &CausalLm, name: &str) -> f32 {
    let logits = logits(model, &Vec::from_iter((0..100).map(|at| (at * at + 37 * at) % 400)));
    assert!(logits.data.iter().all(|logit| logit.is_finite()));
    let rows = REFERENCE.rows.iter().map(|&row| logits.row(row));
    let sample = rows.flat_map(|row| REFERENCE.columns.iter().map(|&column| row[column]));
    let differences = sample.zip(original(name).logits.concat()).map(|(got, want)| got - want);
    differences.map(f32::abs).fold(0.0, f32::max)
}

#[test]
fn each_family_has_the_logits_of_its_original() {
    assert_eq!(REFERENCE.files.len(), 6);
    for Original { name, .. } in &REFERENCE.files {
        let found = deviation(&File::named(name).exact(), name);
        assert!(found < 1e-3, "{name} is off by {found}");
    }
}

#[test]
fn older_files_give_the_same_logits() {
    let version_two = File::named("llama3").write(4, &[2]);
    assert!(deviation(&version_two.exact(), "llama3") < 1e-3);
    let key = "smollm3.attention.rope_pattern";
    let no_pattern = File::named("smollm3").rename(key, &key.to_uppercase());
    assert!(deviation(&no_pattern.exact(), "smollm3") < 1e-3);
    // Joining the parts of a split file leaves this key.
    assert!(deviation(&File::named("qwen3").with("split.count", 0).exact(), "qwen3") < 1e-3);
}

#[test]
fn a_bundle_keeps_the_rounded_weights() {
    let checkpoint = File::named("quantized").checkpoint().unwrap();
    let bundle = Bundle::new(None, &checkpoint, None).unwrap();
    let bundled = CausalLm::from_bundle(&bundle, &DEVICE).unwrap();
    let pieces = Vec::from_iter(0..400);
    let exact = File::named("quantized").exact();
    assert_eq!(read(bundled.embed(&pieces)).data, read(exact.embed(&pieces)).data);
    // The kernels round the states that they multiply, which moves a logit by about 0.1.
    let found = deviation(&bundled, "quantized");
    assert!(found < 0.2, "off by {found}");
}

#[test]
fn each_tokenizer_gives_the_pieces_of_its_original() {
    for Original { name, pieces, .. } in &REFERENCE.files {
        let model = File::named(name).exact();
        let checkpoint = File::named(name).checkpoint().unwrap();
        let tokenizer = Tokenizer::from_bytes(&checkpoint.tokenizer).unwrap();
        for (text, pieces) in REFERENCE.texts.iter().zip(pieces) {
            assert_eq!(&model.tokenize(text).unwrap(), pieces, "{name}: {text:?}");
            let is_composed = name.starts_with("qwen");
            let text = if is_composed { text.replace("e\u{301}", "é") } else { text.clone() };
            assert_eq!(tokenizer.decode(pieces, true).unwrap(), text, "{name}");
        }
    }
}

#[test]
fn sentence_piece_without_scores_merges_in_the_order_of_its_ids() {
    let model = File::named("llama2").after("tokenizer.ggml.scores", 16, &[0; 1600]).exact();
    for (text, pieces) in REFERENCE.texts.iter().zip(&original("llama2").pieces) {
        assert_eq!(&model.tokenize(text).unwrap(), pieces);
    }
}

#[test]
fn the_template_and_the_special_tokens_are_passed_on() {
    // An older converter would have called `<|im_start|>` a normal token.
    let file = File::named("qwen3").after("tokenizer.ggml.token_type", 16 + 4 * 392, &[1]);
    let checkpoint = file.with("tokenizer.ggml.eot_token_id", 391).checkpoint().unwrap();
    let parse = |json: &[u8]| serde_json::from_slice::<Value>(json).unwrap();
    let chat = parse(&checkpoint.optional[Checkpoint::TOKENIZER_CONFIG]);
    assert_eq!(chat["chat_template"], REFERENCE.template);
    assert_eq!([&chat["bos_token"], &chat["eos_token"]], ["<s>", "<|im_end|>"]);
    assert_eq!(parse(&checkpoint.config)["eos_token_id"], Value::from([393, 391]));
    let tokenizer = Tokenizer::from_bytes(&checkpoint.tokenizer).unwrap();
    let added = tokenizer.get_added_tokens_decoder();
    let mut added = Vec::from_iter(added.iter().map(|(&id, it)| (id, &*it.content, it.special)));
    added.sort();
    let controls = [(391, "<s>", true), (392, "<|im_start|>", true), (393, "<|im_end|>", true)];
    assert_eq!(added, [&controls[..], &[(394, "<think>", false)]].concat());
    assert_eq!(tokenizer.id_to_token(399), None);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let llama = || File::named("llama3");
    let huge = u64::MAX.to_le_bytes();
    // A matrix's name is followed by its rank, two sizes, its type and its offset.
    let query = "blk.0.attn_q.weight";
    for (file, cause) in [
        (llama().write(0, b"tjgg"), "no GGUF file"),
        (llama().write(4, &[1]), "version is 1"),
        (llama().write(4, &[0, 0, 0, 3]), "big-endian"),
        (llama().write(8, &huge), "claims"),
        (llama().write(24, &huge), "header has no end"),
        (llama().with("split.count", 3), "one of 3 parts"),
        (llama().after("general.type", 12, b"other"), "\"other\", not a model"),
        (llama().after("general.architecture", 12, b"gemma"), "architecture is \"gemma\""),
        (llama().with("general.architecture", "qwen2"), "\"general.architecture\" twice"),
        (llama().with("general.alignment", 0), "general.alignment"),
        (llama().with("llama.expert_count", 8), "experts"),
        (llama().with("llama.pooling_type", 3), "embeddings"),
        (llama().with("llama.rope.scaling.type", "longrope"), "\"longrope\""),
        (llama().with("llama.rope.scaling.alpha", 2), "llama.rope.scaling.alpha"),
        (llama().with("llama.rope.scaling.factor", "two"), "factor does not hold a finite number"),
        (llama().set("llama.rope.dimension_count", 4), "rope.dimension_count"),
        (llama().set("llama.rope.freq_base", 0), "rope.freq_base"),
        (llama().set("llama.attention.head_count", 0), "head_count"),
        (llama().set("llama.attention.head_count_kv", 3), "heads"),
        (llama().set("llama.block_count", 1_000_000), "no tensor blk.1.attn_q.weight"),
        (File::named("smollm3").set("smollm3.block_count", 3), "no tensor \"blk.3."),
        (llama().after(query, 4, &huge), "attn_q.weight is [1844"),
        (llama().after(query, 20, &[23]), "type IQ4_XS"),
        (llama().after(query, 20, &[200]), "type 200"),
        (llama().after(query, 20, &[2]), "not whole blocks"),
        (llama().after(query, 24, &[1]), "not aligned"),
        (llama().after(query, 24, &[0; 8]), "overlap"),
        (llama().after(query, 25, &[255; 7]), "past its end"),
        (llama().after("tokenizer.ggml.model", 12, b"bert"), "tokenizer is \"bert\""),
        (llama().after("tokenizer.ggml.pre", 12, b"chameleon"), "pre-tokenizer is \"chameleon\""),
        (llama().rename("tokenizer.ggml.pre", "tokenizer.ggml.xyz"), "names no pre-tokenizer"),
        (llama().after("tokenizer.ggml.tokens", 4, &[9]), "holds arrays"),
        (llama().after("tokenizer.ggml.tokens", 8, &huge), "header has no end"),
        (llama().after("tokenizer.ggml.merges", 24, b"~~"), "the merge \"~~"),
        (llama().set("tokenizer.ggml.eos_token_id", 400), "token 400"),
        (llama().lengthen("<think>", 1 << 20), "special tokens are too long"),
        (llama().rename("a", "b"), "\"b\" twice"),
        (llama().rename("a", " "), "no token for 'a'"),
    ] {
        let error = file.checkpoint().expect_err(cause).to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_scale_that_is_no_number_is_refused() {
    let file = File::named("quantized");
    // The last tensor is in Q4_0, whose last block has 18 bytes and starts with its scale.
    let at = file.0.len() - 18;
    let checkpoint = file.write(at, &half::f16::NAN.to_le_bytes()).checkpoint().unwrap();
    let error = Bundle::new(None, &checkpoint, None).unwrap_err().to_string();
    assert!(error.contains("not a number"), "{error}");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let File(whole) = File::named("quantized");
    for length in (0..400).chain((400..whole.len()).step_by(97)).chain([whole.len() - 1]) {
        assert!(File(whole[..length].to_vec()).checkpoint().is_err(), "{length} bytes");
    }
}

#[test]
fn a_damaged_file_is_refused_or_runs() {
    let rng = &mut StdRng::seed_from_u64(19);
    let mut outcomes = [0; 2];
    for Original { name, .. } in &REFERENCE.files {
        let sound = File::named(name);
        let tokens = sound.end_of("tokenizer.ggml.tokens");
        let last_keys = sound.end_of("tokenizer.ggml.eos_token_id");
        // Most of a header is its vocabulary, so the sizes and the tensors get shares of their own.
        let regions = [0..tokens, tokens..last_keys, last_keys..last_keys + 1000];
        for _ in 0..300 {
            let mut file = File(sound.0.clone());
            for _ in 0..rng.random_range(1..3) {
                let region = regions.choose(rng).unwrap().clone();
                let at = rng.random_range(region);
                let flipped = [file.0[at] ^ (1 << rng.random_range(0..8))];
                let changes: [&[u8]; 5] = [&flipped, &flipped, &[0], &[255; 4], &[255; 8]];
                file = file.write(at, changes.choose(rng).unwrap());
            }
            let run = |checkpoint| {
                let model = CausalLm::from_bundle(&Bundle::new(None, &checkpoint, None)?, &DEVICE)?;
                Ok(logits(&model, &model.tokenize("ls -l café")?))
            };
            outcomes[usize::from(file.checkpoint().and_then(run).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?} refused and run");
}
