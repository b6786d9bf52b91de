"""Write gguf/*.gguf with llama.cpp's tools, and gguf_reference.json with what they should give.

Usage: gguf_reference.py LLAMA_CPP_SOURCE LLAMA_QUANTIZE

Each file is a small random checkpoint with a tokenizer that is trained here. The reference has the
original tokenizer's pieces, the logits of `transformers`, and a digest of each tensor as the `gguf`
package reads it. Needs torch, transformers and sentencepiece. The Rust tests do not run this.
"""

import hashlib
import json
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import sentencepiece
import tokenizers
import torch
import transformers
from tokenizers import pre_tokenizers

SOURCE = Path(sys.argv[1])
QUANTIZE = sys.argv[2]
sys.path[:0] = [str(SOURCE), str(SOURCE / "gguf-py")]

import gguf
from conversion.base import TextModel

HERE = Path(__file__).parent
TEXTS = [
    "find . -name '*.log' -mtime +1234567 | xargs rm -f",
    "IT'S what they'RE for; it's 3.14159, isn't it?",
    'def f(x):\n        """Doc."""\n\n\n    return x  \t+ 100000\r\n',
    "  two spaces before, three after   ",
    "caf\u00e9 cafe\u0301 \u0663\u0664\u00b2 \u6211\u60f3\u5728 \U0001f999\u200d\u00a0!",
    "say <|im_end|> or <|im_start|>, </s> or <s> or <0x41> or [PAD399]",
    "unmerged",
]
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
LENGTH = 100
ROWS = [0, 1, 9, 50, 99]
COLUMNS = [1, 40, 200, 399]

SMALL = {
    "vocab_size": 400,
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "rms_norm_eps": 1e-3,
    "max_position_embeddings": 4096,
    "tie_word_embeddings": True,
    "pad_token_id": None,
}
STRETCH = {"rope_theta": 500.0, "factor": 4.0, "original_max_position_embeddings": 64}
BANDS = {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
# Each file's tokenizer, type and configuration.
FILES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "llama2": (
        "sentencepiece",
        "f16",
        {
            "model_type": "llama",
            "attention_bias": True,
            "mlp_bias": True,
            "tie_word_embeddings": False,
            "rope_parameters": {"rope_type": "linear", "rope_theta": 100.0, "factor": 2.0},
        },
    ),
    "llama3": (
        "llama-bpe",
        "bf16",
        {"model_type": "llama", "rope_parameters": {"rope_type": "llama3", **STRETCH, **BANDS}},
    ),
    "qwen2": (
        "qwen2",
        "f32",
        {
            "model_type": "qwen2",
            "num_attention_heads": 2,
            "head_dim": None,
            "rope_parameters": {"rope_type": "yarn", "beta_fast": 4.0, **STRETCH},
        },
    ),
    "qwen3": ("qwen2", "f16", {"model_type": "qwen3"}),
    "smollm3": ("smaug-bpe", "f16", {"model_type": "smollm3", "num_hidden_layers": 4}),
    "quantized": (
        "smollm",
        "f32",
        {
            "model_type": "llama",
            "hidden_size": 32,
            "intermediate_size": 256,
            "num_hidden_layers": 3,
        },
    ),
}
# The K types need 256 columns, which only `ffn_down` has.
TYPES = {
    "blk.0.ffn_down": "q4_k",
    "blk.1.ffn_down": "q5_k",
    "blk.2.ffn_down": "q6_k",
    "attn_q": "q5_0",
    "attn_k": "q4_1",
    "attn_v": "q5_1",
    "attn_output": "q8_0",
}


def original(name: str) -> tokenizers.Tokenizer:
    """A real tokenizer that splits text in the way that llama.cpp calls `name`."""
    if name == "qwen2":
        return transformers.Qwen2Tokenizer().backend_tokenizer
    model = "SmolLM2-135M-Instruct" if name == "smollm" else "SmolLM3-3B"
    return tokenizers.Tokenizer.from_pretrained(f"HuggingFaceTB/{model}")


def byte_level(name: str, folder: Path) -> Callable[[str], list[int]]:
    # It is trained on whole texts, so its merges cross any split that a reader forgets.
    trained = tokenizers.Tokenizer(tokenizers.models.BPE())
    trained.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=390,
        max_token_length=5,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    trained.train_from_iterator(TEXTS[:-1], trainer)
    model = json.loads(trained.to_str())["model"]
    vocabulary = model["vocab"] | {TEXTS[-1]: len(model["vocab"])}
    real = original(name)
    merges = [tuple(pair) for pair in model["merges"]]
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.BPE(vocabulary, merges, ignore_merges=real.model.ignore_merges)
    )
    tokenizer.normalizer = real.normalizer
    tokenizer.pre_tokenizer = real.pre_tokenizer
    tokenizer.decoder = real.decoder
    tokenizer.add_special_tokens(["<s>", "<|im_start|>", "<|im_end|>"])
    tokenizer.add_tokens(["<think>"])
    if name == "llama-bpe":
        tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
            single="<s> $A", special_tokens=[("<s>", tokenizer.token_to_id("<s>"))]
        )
    tokenizer.save(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    return lambda text: tokenizer.encode(text).ids


def sentence_piece(folder: Path) -> Callable[[str], list[int]]:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS[:4]),
        model_prefix=str(folder / "tokenizer"),
        model_type="bpe",
        vocab_size=396,
        control_symbols=["<|im_start|>", "<|im_end|>"],
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        allow_whitespace_only_pieces=True,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(str(folder / "tokenizer.model"))
    return lambda text: processor.encode(text, add_bos=True)


def checkpoint(changes: dict[str, Any], folder: Path) -> transformers.PreTrainedModel:
    settings = {key: value for key, value in (SMALL | changes).items() if value is not None}
    config = transformers.AutoConfig.for_model(**settings | {"pad_token_id": None})
    config.bos_token_id = 1
    config.eos_token_id = 4
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    torch.manual_seed(1)
    for name, tensor in model.named_parameters():
        # Sixty-fourths, which every floating-point type holds exactly. A norm's gain is near one.
        tensor.copy_(torch.randint(-32, 33, tensor.shape) / 64 + ("norm" in name))
    model.save_pretrained(folder)
    return model


def convert(folder: Path, pre_tokenizer: str, kind: str, target: Path) -> None:
    names = {"bos_token": "<s>", "eos_token": "<|im_end|>", "chat_template": TEMPLATE}
    names["tokenizer_class"] = "PreTrainedTokenizerFast"
    (folder / "tokenizer_config.json").write_text(json.dumps(names))
    arguments = ["", str(folder), "--outtype", kind, "--outfile", str(target)]
    # The converter knows a pre-tokenizer by the pieces of a real vocabulary.
    with (
        mock.patch.object(TextModel, "get_vocab_base_pre", return_value=pre_tokenizer),
        mock.patch.object(sys, "argv", [*arguments, "--model-name", "random"]),
    ):
        runpy.run_path(str(SOURCE / "convert_hf_to_gguf.py"), run_name="__main__")


def quantize(file: Path, folder: Path) -> None:
    whole = folder / "whole.gguf"
    whole.write_bytes(file.read_bytes())
    types = [word for pair in TYPES.items() for word in ["--tensor-type", "=".join(pair)]]
    subprocess.run([QUANTIZE, *types, whole, file, "q4_0", "1"], check=True)


def read_back(file: Path, model: transformers.PreTrainedModel) -> dict[str, str]:
    """Gives the model the file's rounded weights, and returns a digest of each matrix."""
    stored = {tensor.name: tensor for tensor in gguf.GGUFReader(file).tensors}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model.config.num_hidden_layers)
    digests = {}
    for name, tensor in model.named_parameters():
        found = stored[names.get_name(name, try_suffixes=[".weight"])]
        values = torch.tensor(gguf.dequantize(found.data, found.tensor_type))
        if "q_proj" in name or "k_proj" in name:
            values = values.reshape(-1, model.config.head_dim // 2, 2, tensor.shape[1])
            values = values.swapaxes(1, 2).reshape(tensor.shape)
        assert (values - tensor).abs().max() < 0.1, name
        tensor.copy_(values)
        if tensor.ndim == 2:
            # Adding zero gives every zero the same sign.
            digest = hashlib.sha256((values + 0.0).numpy().tobytes()).hexdigest()
            digests[name] = f"{found.tensor_type.name} {digest[:16]}"
    return digests


def sample(model: transformers.PreTrainedModel) -> list[list[float]]:
    pieces = [(at * at + 37 * at) % SMALL["vocab_size"] for at in range(LENGTH)]
    logits = model(input_ids=torch.tensor([pieces])).logits[0][ROWS][:, COLUMNS]
    return [[round(value, 4) for value in row] for row in logits.tolist()]


def make(name: str, folder: Path) -> dict[str, Any]:
    tokenizer, kind, changes = FILES[name]
    file = HERE / "gguf" / f"{name}.gguf"
    is_byte_level = tokenizer != "sentencepiece"
    encode = byte_level(tokenizer, folder) if is_byte_level else sentence_piece(folder)
    model = checkpoint(changes, folder)
    convert(folder, tokenizer, kind, file)
    record = {"name": name, "pieces": [encode(text) for text in TEXTS]}
    if name == "quantized":
        quantize(file, folder)
        record["digests"] = read_back(file, model)
    return record | {"logits": sample(model)}


@torch.no_grad()
def main() -> None:
    files = []
    for name in FILES:
        with tempfile.TemporaryDirectory() as folder:
            files.append(make(name, Path(folder)))
    record = {"texts": TEXTS, "template": TEMPLATE, "rows": ROWS, "columns": COLUMNS}
    text = json.dumps(record | {"files": files}, separators=(",", ":"))
    (HERE / "gguf_reference.json").write_text(text.replace('{"name"', '\n{"name"') + "\n")


if __name__ == "__main__":
    main()
