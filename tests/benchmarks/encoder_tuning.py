"""Tunes the default encoder for alignment, by low-rank changes to its weights (Hu and others, 2022).

    pip install torch
    python -m tests.benchmarks.encoder_tuning

It writes the tuning that ships, and in build/ one without each language, for the second pass to learn from
and for the benchmarks. That takes five minutes on a CPU with bfloat16. See resources/encoder/README.md.
"""

import numpy as np
import torch
from torch.nn import functional

from explorer.engine.encoder.similarities import DAMPING, SHARPNESS
from explorer.engine.steps import drain
from explorer.project.alignment.encoder import MINILM, TUNING, download_encoder, load_encoder
from tests.benchmarks.second_pass_weights import GoldSet, tuning_without

PAIRS = {
    "cs": 1200,
    "ja": 700,
    "ro": 600,
    "fr": 700,
}  # drawn from each gold set; a small one is gone through again
LONGEST = 80  # pieces
RANK, RATE, BATCH, DROPOUT = 16, 6e-4, 8, 0.1
KEPT = 0.7  # of the change; a model part way back does better on languages that it has not seen
QUERY_KEY_VALUE = [f"attention.self.{name}" for name in ("query", "key", "value")]
CHANGED = (*QUERY_KEY_VALUE, "attention.output.dense", "intermediate.dense", "output.dense")


class Trainable:
    """This is `Transformer.states` and the similarities again, in a form that torch can differentiate."""

    def __init__(self, encoder):
        self.marks, self.base = encoder.marks, encoder.transformer
        self.layers = [f"encoder.layer.{n}" for n in range(encoder.word_layer)]
        self.weights, self.factors = {}, {}
        for name in (f"{layer}.{part}" for layer in self.layers for part in CHANGED):
            weight, _ = self.weights[name] = [each.bfloat16() for each in self.published(name)]
            up, down = torch.zeros(len(weight), RANK), torch.randn(RANK, weight.shape[1])
            self.factors[name] = up.requires_grad_(), (down / (3 * down.shape[1]) ** 0.5).requires_grad_()

    def published(self, name):
        return [torch.tensor(self.base.weight(f"{name}.{part}")) for part in ("weight", "bias")]

    def linear(self, name, x):
        x, up, down = (each.bfloat16() for each in (x, *self.factors[name]))
        return torch.addmm(functional.linear(x, *self.weights[name]), x @ down.T, up.T)

    def normalised(self, name, x):
        return functional.layer_norm(x, x.shape[1:], *self.published(f"{name}.LayerNorm"), self.base.epsilon)

    def states(self, sentences):
        """Gives the (sentences, pieces, width) states of lists of pieces, with marks, and zeros after."""
        rows, weight = [[self.marks[0], *each, self.marks[1]] for each in sentences], self.base.weight
        lengths = torch.tensor([len(row) for row in rows])
        present = torch.arange(lengths.max()) < lengths[:, None]
        places = present.ravel().nonzero()[:, 0]
        x = self.base.embeddings(np.concatenate(rows)) + weight("embeddings.token_type_embeddings.weight")[0]
        x += weight("embeddings.position_embeddings.weight")[places.numpy() % present.shape[1]]
        x = functional.dropout(self.normalised("embeddings", torch.tensor(x)), DROPOUT)

        def padded(x):
            return x.new_zeros(present.numel(), x.shape[1]).index_copy(0, places, x).view(*present.shape, -1)

        for layer in self.layers:
            parts = (padded(self.linear(f"{layer}.{name}", x)).float() for name in QUERY_KEY_VALUE)
            heads = (each.unflatten(2, (self.base.heads, -1)).transpose(1, 2) for each in parts)
            mixed = functional.scaled_dot_product_attention(*heads, present[:, None, None])
            mixed = mixed.transpose(1, 2).reshape(-1, x.shape[1]).index_select(0, places)
            x = x + self.linear(f"{layer}.attention.output.dense", mixed)
            x = self.normalised(f"{layer}.attention.output", x)
            inner = functional.gelu(self.linear(f"{layer}.intermediate.dense", x))
            x = self.normalised(f"{layer}.output", x + self.linear(f"{layer}.output.dense", inner))
        return padded(x)

    def similarities(self, pairs):
        """Yields each pair's (source words, target words) matrix. A sentence lists its words' pieces."""
        sentences = [sentence for pair in pairs for sentence in pair]
        states = self.states([[piece for word in each for piece in word] for each in sentences])

        def vectors(sentence, x):
            owners = torch.tensor([n for n, word in enumerate(sentence) for _ in word])
            x = x[1 : 1 + len(owners)]
            x = x - x.sum(0) / (len(x) + DAMPING)
            words = x.new_zeros(len(sentence), x.shape[1]).index_add(0, owners, x)
            return functional.normalize(words), functional.normalize(x), owners

        found = map(vectors, sentences, states)
        for (words, pieces, rows), (other_words, other_pieces, columns) in zip(found, found, strict=True):
            whole, cells = words @ other_words.T, (rows[:, None] * len(other_words) + columns).ravel()
            best = torch.full((whole.numel(),), -1.0)
            best = best.scatter_reduce(0, cells, (pieces @ other_pieces.T).ravel(), "amax")
            yield (whole + best.view_as(whole)) / 2


def loss(similarities, sure, possible):
    """Sums the cross-entropy of each word's sure links. A possible link is neither right nor wrong.

    An unlinked word adds nothing: which words stay unlinked is a convention, for the second pass to learn.
    """
    scores = (SHARPNESS * similarities).masked_fill(possible & ~sure, -100)
    return -sum((scores.log_softmax(n) * sure / sure.sum(n, keepdim=True).clamp(min=1)).sum() for n in (0, 1))


def examples_of(encoder, language):
    """Draws gold pairs, each with its matrices of sure and of possible links."""
    data, examples = GoldSet(language), []
    for n in range(len(data.sure)):
        words = (list(side.tokens.words(n)) for side in (data.corpus.source, data.corpus.target))
        pair = [[word or [encoder.marks[1]] for word in encoder.split(each)] for each in words]
        matrices = np.zeros((2, *map(len, pair)), bool)
        for matrix, links in zip(matrices, (data.sure, data.possible), strict=True):
            matrix[tuple(links.select([n]).cells.T)] = True
        if pieces_in(pair) <= LONGEST:
            examples.append((pair, *torch.tensor(matrices)))
    return [
        examples[n] for n in np.resize(np.random.default_rng(0).permutation(len(examples)), PAIRS[language])
    ]


def pieces_in(pair):
    return max(sum(map(len, sentence)) for sentence in pair)


def tune(encoder, examples, path):
    """Goes once through the examples, in batches of about one length."""
    torch.manual_seed(0)
    random, model = np.random.default_rng(0), Trainable(encoder)
    lengths = [pieces_in(pair) * random.uniform(0.85, 1.15) for pair, *_ in examples]
    batches = np.array_split(np.argsort(lengths), len(examples) // BATCH)
    parameters = [each for both in model.factors.values() for each in both]
    optimiser = torch.optim.Adam(parameters, fused=True)
    for step, n in enumerate(random.permutation(len(batches))):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 20, 1 - step / len(batches))
        optimiser.zero_grad()
        pairs, sure, possible = zip(*(examples[k] for k in batches[n]), strict=True)
        sum(map(loss, model.similarities(pairs), sure, possible)).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
    factors = {
        f"{name}.weight.{part}": each.detach().half().numpy()
        for name, (up, down) in model.factors.items()
        for part, each in (("up", KEPT * up), ("down", down))
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **factors)


def main():
    drain(download_encoder(MINILM))
    encoder = drain(load_encoder(MINILM))
    examples = {language: examples_of(encoder, language) for language in PAIRS}
    for left_out in (*PAIRS, None):
        kept = [each for language in PAIRS if language != left_out for each in examples[language]]
        tune(encoder, kept, tuning_without(left_out) if left_out else TUNING)


if __name__ == "__main__":
    main()
