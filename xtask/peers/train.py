"""Train the SQL model in PyTorch, an epoch for each round of the workload on standard input.

The requests, the sizes of their catalogs and the targets are those that Namebound trains on. Link
features and encoded names are random numbers of the right shape, since their values cost no time.
"""

from time import perf_counter
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from layers import (
    FORBIDDEN,
    OUTER,
    WIDTH,
    RetrieverLayer,
    Rows,
    T5Stack,
    Weights,
    Wiring,
    norm,
    projection,
)
from protocol import Reply, read_workload, serve
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

Example = dict[str, Any]

FEATURES, RELATIONS, TRAITS = 8, 8, 8
LAYERS = 3
EMBEDDING_SIZE = 20.0
END = 1
"""T5's end mark, which stands as one more word."""


class Batch:
    """All that can be worked out before the clock starts."""

    def __init__(self, examples: list[Example], common: int, tokenizer: Tokenizer) -> None:
        def pieces(word: str) -> list[int]:
            return list(tokenizer.encode(word, add_special_tokens=False).ids)

        requests = [[*map(pieces, example["words"]), [END]] for example in examples]
        words = [word for request in requests for word in request]
        self.ids = torch.tensor([piece for word in words for piece in word])
        self.word_sizes = torch.tensor([len(word) for word in words])
        self.word_of_piece = torch.arange(len(words)).repeat_interleave(self.word_sizes)
        self.pieces = Rows([sum(map(len, request)) for request in requests])
        self.words = Rows([len(request) for request in requests])
        self.entities = Rows([example["entities"] for example in examples])
        self.steps = Rows([len(example["target"]) for example in examples])

        def wire(queries: Rows, keys: Rows, features: int) -> Wiring:
            shape = (len(examples), queries.longest, keys.longest, features)
            return Wiring(queries, keys, (torch.rand(shape) < 0.05).float())

        self.wirings = [
            wire(self.entities, self.words, FEATURES),
            wire(self.entities, self.entities, RELATIONS),
            wire(self.words, self.entities, FEATURES),
        ]
        self.hints = torch.rand(len(words), 2 * FEATURES)
        self.names = torch.randn(len(self.entities.places), 2 * OUTER)
        self.evidence = torch.rand(len(self.names), TRAITS + FEATURES)

        # The batch's vocabulary has the common rows, then all entities, then all words.
        targets, entity, word = [], common, common + len(self.names)
        for example, request in zip(examples, requests, strict=True):
            entities = range(entity, entity + example["entities"])
            own = [*range(common), *entities, *range(word, word + len(request))]
            targets.append([own[token] for token in example["target"]])
            entity, word = entities.stop, word + len(request)
        self.wanted = torch.tensor([row for target in targets for row in target])
        self.fed = torch.tensor([row for target in targets for row in [0, *target[:-1]]])
        owners = torch.cat([self.entities.owners, self.words.owners])
        foreign = torch.where(self.steps.owners[:, None] == owners, 0.0, FORBIDDEN)
        self.foreign = functional.pad(foreign, (common, 0))


class Network(nn.Module):
    def __init__(self, weights: Weights, common: int) -> None:
        super().__init__()
        self.embeddings = weights["shared.weight"]
        self.t5 = nn.ModuleList(T5Stack(weights, name) for name in ["encoder", "decoder"])
        self.hint = nn.Linear(2 * FEATURES, OUTER)
        self.description = nn.Linear(2 * OUTER, WIDTH)
        self.evidence = nn.Linear(TRAITS + FEATURES, WIDTH)
        self.word = projection(OUTER, WIDTH)
        self.layers = nn.ModuleList(RetrieverLayer(FEATURES, RELATIONS) for _ in range(LAYERS))
        self.entity_norm, self.word_norm = norm(), norm()
        self.word_row, self.feedback = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, OUTER)
        self.keyword_inputs = nn.Parameter(torch.randn(common, OUTER))
        self.keyword_outputs = nn.Parameter(torch.randn(common, WIDTH) * 0.3)
        self.row_input, self.head = nn.Linear(WIDTH, OUTER), projection(OUTER, WIDTH)

    def forward(self, batch: Batch) -> Tensor:
        """The mean negative log-likelihood of a whole target."""
        encoder, decoder = self.t5
        hints = (self.hint(batch.hints) * EMBEDDING_SIZE).index_select(0, batch.word_of_piece)
        embedded = batch.pieces.dropout(self.embeddings[batch.ids], 0.1) + hints
        states = encoder(embedded, batch.pieces)

        sums = torch.zeros(len(batch.hints), OUTER).index_add_(0, batch.word_of_piece, states)
        words = self.word(sums / batch.word_sizes[:, None])
        entities = self.description(batch.entities.dropout(batch.names, 0.25))
        entities = entities + self.evidence(batch.evidence)
        for layer in self.layers:
            entities, words = layer(entities, words, batch.wirings)
        words = self.word_norm(words)
        rows = torch.cat([self.entity_norm(entities), self.word_row(words)])
        states = states + (self.feedback(words) * 0.3).index_select(0, batch.word_of_piece)

        inputs = torch.cat([self.keyword_inputs, self.row_input(rows)]).index_select(0, batch.fed)
        steps = self.head(decoder(inputs * EMBEDDING_SIZE, batch.steps, (states, batch.pieces)))
        outputs = torch.cat([self.keyword_outputs, rows])
        scores = torch.addmm(batch.foreign, steps, outputs.T, alpha=2 / WIDTH**0.5)
        return functional.cross_entropy(scores, batch.wanted, reduction="sum") / batch.steps.count


def main() -> None:
    workload = read_workload()
    torch.set_flush_denormal(True)
    torch.set_num_threads(workload["threads"])
    torch.manual_seed(0)
    name, revision = workload["model"]
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json", revision=revision))
    weights = load_file(hf_hub_download(name, "model.safetensors", revision=revision))
    common, size = 1 + workload["keywords"], workload["batch"]
    # Batching catalogs of like size keeps the padding of the retriever's attention small.
    examples = sorted(workload["examples"], key=lambda example: example["entities"])
    batches = [
        Batch(examples[at : at + size], common, tokenizer) for at in range(0, len(examples), size)
    ]
    network = Network(weights, common)
    parameters = list(network.parameters())
    optimizer = torch.optim.AdamW(parameters, lr=5e-4, betas=(0.9, 0.98), fused=True)

    def run() -> Reply:
        start = perf_counter()
        for batch in batches:
            optimizer.zero_grad()
            loss = network(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, 5.0, error_if_nonfinite=True)
            optimizer.step()
        return {
            "seconds": [perf_counter() - start],
            "name": f"PyTorch {torch.__version__.split('+')[0]}",
            "examples": len(examples),
            "loss": loss.item(),
        }

    serve(run)


if __name__ == "__main__":
    main()
