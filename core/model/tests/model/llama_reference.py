"""Write llama_reference.json: a sample of what `transformers` computes for decoders and BERT.

The small checkpoints get their weights from a formula that the Rust test also has, so no weights
are stored. Needs torch and transformers. The Rust tests read the output and do not run this.

With `--large` it writes smollm3_reference.json instead, which takes 8 GB of memory.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers

SMOL = ("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
LARGE = ("HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79")
LARGE_TEXT = (
    'def mean(values):\n    """Average the values."""\n    return sum(values) / len(values)\n'
)
MINI = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
SENTENCES = ["copy directories recursively", "Do not list implied entries, such as the parent."]
LENGTH = 200
# The first positions, then a spread that reaches past the length that the stretched ones know.
ROWS = [0, 1, 2, 9, 33, 64, 100, 150, 199]
COLUMNS = [1, 5, 40, 63]

SMALL = {
    "model_type": "llama",
    "vocab_size": 64,
    "hidden_size": 32,
    "intermediate_size": 40,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "rms_norm_eps": 1e-6,
    "max_position_embeddings": 256,
    "eos_token_id": 2,
    "tie_word_embeddings": False,
}
STRETCH = {"factor": 4.0, "original_max_position_embeddings": 64}
BANDS = {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
NO_PAD = {"pad_token_id": None, "bos_token_id": None}
VARIANTS: dict[str, dict[str, Any]] = {
    "plain": {},
    "biased, with a head size of its own": {
        "head_dim": 12,
        "attention_bias": True,
        "mlp_bias": True,
    },
    "linear": {"num_key_value_heads": 1, "rope_scaling": {"type": "linear", "factor": 2.0}},
    "dynamic": {"rope_scaling": {"rope_type": "dynamic", "factor": 2.0}},
    "llama3": {
        "num_key_value_heads": 2,
        "eos_token_id": [2, 3],
        "rope_theta": 500.0,
        "rope_scaling": {"rope_type": "llama3", **STRETCH, **BANDS},
    },
    "qwen2": {"model_type": "qwen2", "num_key_value_heads": 2, "tie_word_embeddings": True},
    "qwen2 with yarn": {
        "model_type": "qwen2",
        "num_key_value_heads": 2,
        "head_dim": 16,
        "rope_parameters": {"rope_type": "yarn", "rope_theta": 1000.0, **STRETCH},
    },
    "yarn with mscale, not truncated": {
        "head_dim": 16,
        "rope_scaling": {
            "rope_type": "yarn",
            "mscale": 2.0,
            "mscale_all_dim": 0.5,
            "truncate": False,
            "beta_fast": 4.0,
            **STRETCH,
        },
    },
    "yarn with an mscale that is ignored, and no factor": {
        "original_max_position_embeddings": 32,
        "rope_scaling": {"rope_type": "yarn", "mscale": 2.0, **STRETCH, "factor": None},
    },
    "qwen3": {"model_type": "qwen3", "num_key_value_heads": 2, "head_dim": 12},
    "qwen3 with biases and its default head size": {
        "model_type": "qwen3",
        "num_key_value_heads": 1,
        "attention_bias": True,
    },
    "smollm3 with its defaults": {"model_type": "smollm3", "num_hidden_layers": 4, **NO_PAD},
    "smollm3 with a list": {"model_type": "smollm3", "no_rope_layers": [0, 1], **NO_PAD},
    "smollm3 with an interval": {"model_type": "smollm3", "no_rope_layer_interval": 2, **NO_PAD},
}


def weights(name: str, shape: torch.Size) -> torch.Tensor:
    """Sixty-fourths between -0.5 and 0.5, which bf16 holds exactly. A norm's gain is near one."""
    at = torch.arange(shape.numel())
    seed = sum(name.encode())
    values = ((at * at * 31 + at * seed + seed * seed) % 1009 % 65 - 32) / 64
    return (values + ("norm" in name)).reshape(shape)


def sample(model: transformers.PreTrainedModel) -> list[list[float]]:
    """For each of ROWS: the largest logit, then those of COLUMNS."""
    size = min(model.config.vocab_size, 9000) - 20
    pieces = [20 + (at * at + 37 * at) % size for at in range(LENGTH)]
    logits = model.eval()(input_ids=torch.tensor([pieces])).logits[0]
    rows = [[logits[row].max().item(), *logits[row, COLUMNS].tolist()] for row in ROWS]
    return [[round(value, 4) for value in row] for row in rows]


def small(name: str, changes: dict[str, Any]) -> dict[str, Any]:
    config = SMALL | changes
    settings = transformers.AutoConfig.for_model(**json.loads(json.dumps(config)))
    model = transformers.AutoModelForCausalLM.from_config(settings, dtype=torch.float32)
    shapes = {}
    for key, tensor in model.named_parameters():
        tensor.copy_(weights(key, tensor.shape))
        shapes[key] = list(tensor.shape)
    return {"name": name, "config": config, "shapes": shapes, "logits": sample(model)}


def sentence(text: str) -> dict[str, Any]:
    pieces = transformers.AutoTokenizer.from_pretrained(MINI[0], revision=MINI[1])
    model = transformers.AutoModel.from_pretrained(MINI[0], revision=MINI[1]).eval()
    states = model(**pieces(text, return_tensors="pt")).last_hidden_state[0, :, COLUMNS]
    return {"text": text, "states": [[round(value, 4) for value in row] for row in states.tolist()]}


def large() -> dict[str, Any]:
    """For each piece of LARGE_TEXT: the likeliest next piece, its logit, and those of COLUMNS."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(LARGE[0], revision=LARGE[1])
    load = transformers.AutoModelForCausalLM.from_pretrained
    model = load(LARGE[0], revision=LARGE[1], dtype=torch.bfloat16).eval()

    # The sums are in f32, but only one block's weights are at a time.
    def widen(block: torch.nn.Module, *_: Any) -> None:
        block.float()

    def drop(block: torch.nn.Module, *_: Any) -> None:
        block.to("meta")

    for block in model.model.layers:
        block.register_forward_pre_hook(widen)
        block.register_forward_hook(drop)
    for part in [model.model.embed_tokens, model.model.norm, model.lm_head]:
        part.float()
    pieces = tokenizer.encode(LARGE_TEXT)
    logits = model(input_ids=torch.tensor([pieces])).logits[0]
    rows = [[row.max().item(), *row[COLUMNS].tolist()] for row in logits]
    return {
        "text": LARGE_TEXT,
        "pieces": pieces,
        "likeliest": logits.argmax(1).tolist(),
        "logits": [[round(value, 4) for value in row] for row in rows],
    }


@torch.no_grad()
def main() -> None:
    if "--large" in sys.argv:
        text = json.dumps(large(), separators=(",", ":"))
        Path(__file__).with_name("smollm3_reference.json").write_text(text + "\n")
        return
    load = transformers.AutoModelForCausalLM.from_pretrained
    record = {
        "rows": ROWS,
        "columns": COLUMNS,
        "smol": sample(load(SMOL[0], revision=SMOL[1], dtype=torch.float32)),
        "small": [small(name, changes) for name, changes in VARIANTS.items()],
        "sentences": [sentence(text) for text in SENTENCES],
    }
    text = json.dumps(record, separators=(",", ":"))
    Path(__file__).with_suffix(".json").write_text(text.replace('{"name"', '\n{"name"') + "\n")


if __name__ == "__main__":
    main()
