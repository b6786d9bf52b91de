"""Record what the reference packages give each pair of a file, and all of them together.

pip install sacrebleu==2.6.0 codebleu==0.7.0 tree-sitter-python==0.21.0
PYTHONHASHSEED=0 python record.py pairs.json > recorded.jsonl
"""

import json
import sys
from pathlib import Path

from codebleu import calc_codebleu
from sacrebleu import corpus_chrf

PARTS = ["ngram_match", "weighted_ngram_match", "syntax_match", "dataflow_match"]


def scores(pairs):
    """Return chrF, the four parts of CodeBLEU, and CodeBLEU."""
    references, predictions = map(list, zip(*pairs, strict=True))
    found = calc_codebleu(references, predictions, "python")
    shares = [found[f"{part}_score"] for part in PARTS] + [found["codebleu"]]
    chrf = corpus_chrf(predictions, [references]).score
    return [round(score, 6) for score in [chrf, *(100 * share for share in shares)]]


if __name__ == "__main__":
    pairs = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    for corpus in [*([pair] for pair in pairs), pairs]:
        print(json.dumps(scores(corpus)))
