//! The `tokenizer.json` and `tokenizer_config.json` that say the same as the metadata.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::header::Header;
use super::vocabulary::{Kind, Vocabulary};
use super::{damaged, quoted, unsupported};
use crate::Result;

/// The two large parts are not [`Value`]s, which would take many times the memory.
#[derive(Serialize)]
struct TokenizerFile<'a> {
    added_tokens: Vec<Value>,
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
    decoder: Value,
    model: Bpe<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "BPE")]
struct Bpe<'a> {
    unk_token: Option<&'a str>,
    byte_fallback: bool,
    ignore_merges: bool,
    vocab: BTreeMap<&'a str, usize>,
    merges: Vec<(&'a str, &'a str)>,
}

/// All that a tokenizer does besides merging. A file only names it.
#[derive(Default)]
struct Pipeline {
    normalizer: Value,
    pre_tokenizer: Value,
    decoder: Value,
    /// Whether a word that is a piece is taken whole.
    ignore_merges: bool,
    /// Whether a text gets a start piece, unless the file says.
    adds_start: bool,
}

pub(super) fn to_json(header: &Header, vocabulary: &Vocabulary) -> Result<Vec<u8>> {
    let pipeline =
        if vocabulary.is_sentence_piece { sentence_piece(header)? } else { byte_level(header)? };
    let adds_start = header.get("tokenizer.ggml.add_bos_token")?.unwrap_or(pipeline.adds_start);
    let post_processor = match (adds_start, vocabulary.start) {
        (false, _) => Value::Null,
        (true, Some(id)) => starting_with(id, vocabulary.text(id)),
        (true, None) => return Err(damaged("no token starts a text")),
    };
    let added = vocabulary.added().map(|(id, &(text, kind))| {
        json!({
            "id": id,
            "content": text,
            "special": kind == Kind::Control,
            "single_word": false,
            "lstrip": false,
            "rstrip": false,
            "normalized": false,
        })
    });
    let file = TokenizerFile {
        added_tokens: added.collect(),
        normalizer: pipeline.normalizer,
        pre_tokenizer: pipeline.pre_tokenizer,
        post_processor,
        decoder: pipeline.decoder,
        model: Bpe {
            unk_token: vocabulary.unknown.map(|id| vocabulary.text(id)),
            byte_fallback: vocabulary.is_sentence_piece,
            ignore_merges: pipeline.ignore_merges,
            // An added piece keeps its id only if it is here too.
            vocab: vocabulary.ids.iter().map(|(&text, &id)| (text, id)).collect(),
            merges: vocabulary.merges(header)?,
        },
    };
    Ok(serde_json::to_vec(&file).expect("a tokenizer is plain data"))
}

/// The chat template, if there is one, and the pieces that it may name.
pub(super) fn chat_config(header: &Header, vocabulary: &Vocabulary) -> Result<Vec<u8>> {
    let config = json!({
        "chat_template": header.get::<&str>("tokenizer.chat_template")?,
        "bos_token": vocabulary.start.map(|id| vocabulary.text(id)),
        "eos_token": vocabulary.text(vocabulary.ends[0]),
    });
    Ok(config.to_string().into_bytes())
}

fn byte_level(header: &Header) -> Result<Pipeline> {
    let bytes = |splits_as_gpt2: bool| {
        json!({
            "type": "ByteLevel",
            "add_prefix_space": false,
            "trim_offsets": true,
            "use_regex": splits_as_gpt2,
        })
    };
    let split = |regex: &str| {
        let pattern = json!({"Regex": regex});
        json!({"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": false})
    };
    // Llama 3 and Qwen2 differ only in how many digits may stay together.
    let words = |digits: &str| {
        let letters = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+";
        let others = r" ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
        vec![split(&[letters, digits, others].join("|")), bytes(false)]
    };
    let mut pipeline = Pipeline { decoder: bytes(true), ..Pipeline::default() };
    let mut is_composed = false;
    let steps = match header.get("tokenizer.ggml.pre")?.unwrap_or("default") {
        // SmolLM3's files name the last.
        name @ ("llama3" | "llama-v3" | "llama-bpe" | "smaug-bpe") => {
            pipeline.ignore_merges = true;
            pipeline.adds_start = name != "smaug-bpe";
            words(r"\p{N}{1,3}")
        }
        "qwen2" | "deepseek-r1-qwen" => {
            is_composed = true;
            words(r"\p{N}")
        }
        "smollm" | "starcoder" | "refact" => {
            vec![json!({"type": "Digits", "individual_digits": true}), bytes(true)]
        }
        "gpt-2" => vec![bytes(true)],
        "default" => {
            return Err(unsupported(
                "it names no pre-tokenizer; convert it with a newer llama.cpp",
            ));
        }
        other => return Err(unsupported(format!("its pre-tokenizer is {}", quoted(other)))),
    };
    if header.get("tokenizer.ggml.normalizer.nfc")?.unwrap_or(is_composed) {
        pipeline.normalizer = json!({"type": "NFC"});
    }
    pipeline.pre_tokenizer = json!({"type": "Sequence", "pretokenizers": steps});
    Ok(pipeline)
}

fn sentence_piece(header: &Header) -> Result<Pipeline> {
    let replace = |from, to| json!({"type": "Replace", "pattern": {"String": from}, "content": to});
    let mut normalizers = vec![replace(" ", "▁")];
    let mut decoders =
        vec![replace("▁", " "), json!({"type": "ByteFallback"}), json!({"type": "Fuse"})];
    if header.get("tokenizer.ggml.add_space_prefix")?.unwrap_or(true) {
        normalizers.insert(0, json!({"type": "Prepend", "prepend": "▁"}));
        decoders.push(json!({"type": "Strip", "content": " ", "start": 1, "stop": 0}));
    }
    Ok(Pipeline {
        normalizer: json!({"type": "Sequence", "normalizers": normalizers}),
        decoder: json!({"type": "Sequence", "decoders": decoders}),
        adds_start: true,
        ..Pipeline::default()
    })
}

/// The post-processor that puts one piece before a text.
fn starting_with(id: usize, text: &str) -> Value {
    let start = json!({"SpecialToken": {"id": text, "type_id": 0}});
    let sequence = |name| json!({"Sequence": {"id": name, "type_id": 0}});
    json!({
        "type": "TemplateProcessing",
        "single": [start, sequence("A")],
        "pair": [start, sequence("A"), sequence("B")],
        "special_tokens": {text: {"id": text, "ids": [id], "tokens": [text]}},
    })
}
