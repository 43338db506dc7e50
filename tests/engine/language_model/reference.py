"""Modified Kneser-Ney straight from its definition, with dictionaries."""

from collections import Counter
from functools import cache
from math import log10


class KneserNey:
    def __init__(self, sentences, order):
        self.order = order
        padded = [("<s>", *sentence, "</s>") for sentence in sentences if sentence]
        seen = Counter(
            s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
        )
        del seen["<s>",]
        before = Counter(ngram[1:] for ngram in seen)
        self.counts = {g: c if len(g) == order or g[0] == "<s>" else before[g] for g, c in seen.items()}
        self.words = {word for sentence in sentences for word in sentence} | {"</s>", "<unk>"}
        self.discounts = cache(self._discounts)

    def _discounts(self, length):
        n = Counter(count for ngram, count in self.counts.items() if len(ngram) == length)
        if all(n[k] for k in (1, 2, 3, 4)):
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(self, context, word):
        lower = self.probability(context[1:], word) if context else 1 / len(self.words)
        following = {ngram[-1]: count for ngram, count in self.counts.items() if ngram[:-1] == context}
        if not following:
            return lower
        discounts, count = self.discounts(len(context) + 1), following.get(word, 0)
        spare = sum(discounts[min(c, 3)] for c in following.values())
        return (count - discounts[min(count, 3)] + spare * lower) / sum(following.values())

    def score(self, sentence):
        words = ("<s>", *(word if word in self.words else "<unk>" for word in sentence), "</s>")
        contexts = (words[max(0, n - self.order + 1) : n] for n in range(1, len(words)))
        return sum(log10(self.probability(*pair)) for pair in zip(contexts, words[1:], strict=True))
