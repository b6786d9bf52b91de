"""Write t5_reference.json: a sample of the logits that `transformers` computes on real weights.

Needs torch and transformers. The Rust tests read its output and do not run it.
"""

import json
from pathlib import Path

import torch
import transformers

MODELS = {
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}
# Encoder and decoder lengths. The long ones reach every position bucket and pass the last.
LENGTHS = [(200, 30), (5, 3), (20, 140)]
COLUMNS = [1, 5, 1000, 31999]


def token_ids(count: int, step: int) -> list[int]:
    """Ordinary pieces in a fixed, irregular order. The Rust test makes the same ones."""
    return [3 + (position * position + step * position) % 9000 for position in range(count)]


def sample(model: transformers.PreTrainedModel, encoder: int, decoder: int) -> list[list[float]]:
    """For each decoder position: the largest logit, then those of COLUMNS."""
    with torch.no_grad():
        logits = model(
            input_ids=torch.tensor([token_ids(encoder, 37)]),
            decoder_input_ids=torch.tensor([token_ids(decoder, 101)]),
        ).logits[0]
    return [
        [round(value, 3) for value in [row.max().item(), *row[COLUMNS].tolist()]] for row in logits
    ]


def main() -> None:
    lines = []
    for name, revision in MODELS.items():
        model = transformers.T5ForConditionalGeneration.from_pretrained(name, revision=revision)
        cases = [{"encoder": e, "logits": sample(model.eval(), e, d)} for e, d in LENGTHS]
        record = {"id": name, "revision": revision, "columns": COLUMNS, "cases": cases}
        lines.append(json.dumps(record, separators=(",", ":")))
    Path(__file__).with_suffix(".json").write_text("[" + ",\n".join(lines) + "]\n")


if __name__ == "__main__":
    main()
