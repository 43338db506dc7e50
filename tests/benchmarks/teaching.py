"""Error rates with corrections and the encoder, and beside multilingual BERT under awesome-align's rule.

    python -m tests.benchmarks.teaching [--languages de ro ja cs fr] [--until PAIR] [--compared PAIRS]

AER is on the gold pairs after the 105th, and corrections are the first gold pairs. Each language is left out
of the encoder's tuning and of the second pass, so run tests.benchmarks.encoder_tuning first. It needs the
`encoder` extra, and downloads 480 MB, or 1.2 GB with --compared.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from explorer.engine.alignment.links.corrections import as_corrections
from explorer.engine.alignment.links.evaluation import accuracy_at, evaluate
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.second_pass.teaching import Examples, teach
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, AlignmentSettings
from explorer.engine.alignment.training import link_pairs, train
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.encoder.encoder import in_batches
from explorer.engine.encoder.similarities import word_similarities
from explorer.engine.steps import drain
from explorer.project.alignment.encoder import download_encoder, load_encoder
from tests.benchmarks.second_pass_weights import LANGUAGES, GoldSet, networks_without

NAMES = {"de": "German", **LANGUAGES}
ROWS = {
    "No corrections, no encoder": (0, False),
    "10 corrections": (10, False),
    "30 corrections": (30, False),
    "90 corrections": (90, False),
    "Encoder": (0, True),
    "Encoder and 30 corrections": (30, True),
    "Encoder and 90 corrections": (90, True),
}
BERT, BERT_LAYER, LEAST_SHARE = "google-bert/bert-base-multilingual-cased", 8, 1e-3


def error_rate(alignment, gold):
    return 100 * accuracy_at(alignment, gold, DEFAULT_THRESHOLD).aer


def taught_error(data, size, similarities, trial):
    """Does what `align --corrections --encoder` does, with a network on trial."""
    bitext, corrections = data.corpus.bitext, as_corrections(data.gold(np.arange(size)))
    alignment = drain(train(bitext, AlignmentSettings(), earlier=data.alignment, corrections=corrections))
    second = SecondPass(alignment.model, {}, similarities, trial)
    if corrections:
        pupil = replace(second, model=alignment.unconstrained or alignment.model)
        second = replace(second, taught=drain(teach(second, Examples.of(pupil, bitext, corrections))))
    return error_rate(drain(link_pairs(second, bitext, data.reported)), data.gold(data.reported))


def awesome_align(bert, corpus):
    """Links two words if any of their pieces have a share of each other's softmax (Dou and Neubig 2021)."""

    def pieces(text):
        states, by_token = bert.word_states(text, BERT_LAYER)
        words = np.arange(len(text.ids)) - text.offsets[:-1].repeat(text.lengths)
        cuts = by_token[text.offsets[1:-1]]
        return zip(np.split(states, cuts), np.split(words.repeat(np.diff(by_token)), cuts), strict=True)

    def links(rows):
        found = []
        sides = (pieces(side.tokens.select(rows)) for side in (corpus.source, corpus.target))
        for (source, source_words), (target, target_words) in zip(*sides, strict=True):
            products = source @ target.T
            i, j = np.nonzero(np.minimum(softmax(products, 0), softmax(products, 1)) > LEAST_SHARE)
            found.append(zip(source_words[i].tolist(), target_words[j].tolist(), strict=True))
        return Links.of(found)

    sizes = (corpus.source.tokens.lengths + corpus.target.tokens.lengths) // 2
    return Links.joined(drain(in_batches(links, sizes)))


def beside_bert(data, most, bert, trial):
    """BERT runs on our runtime, and stops at its 8th layer. Our time includes EM on these pairs."""
    pairs = data.reported[:: -(-len(data.reported) // most)]
    corpus = drain(tokenize_corpus(*([lines[n] for n in pairs] for lines in data.lines), tokenized=True))
    start = time.process_time()
    theirs = awesome_align(bert, corpus)
    middle = time.process_time()
    model = drain(train(corpus.bitext, AlignmentSettings())).model
    drain(link_pairs(SecondPass(model, {}, drain(word_similarities(data.encoder, corpus))), corpus.bitext))
    seconds, gold = (time.process_time() - middle, middle - start), data.gold(pairs)
    second = SecondPass(data.alignment.model, {}, data.similarities, trial)
    ours = error_rate(drain(link_pairs(second, data.corpus.bitext, pairs)), gold)
    rows = np.zeros(len(data.sure), np.int64)
    rows[pairs] = np.arange(len(pairs))
    return (
        f"{len(pairs):,} | {ours:.1f} | {100 * evaluate(theirs.select(rows), gold).aer:.1f} | "
        f"{len(pairs) / seconds[0]:.0f} | {len(pairs) / seconds[1]:.0f} | {seconds[1] / seconds[0]:.1f}"
    )


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def report(sets, trials):
    row("AER %", *(NAMES[each.language] for each in sets))
    row(*["---"] * (len(sets) + 1))
    plain = [drain(train(each.corpus.bitext, AlignmentSettings(one_to_many=False))) for each in sets]
    row(
        "No second pass",
        *(f"{error_rate(a, d.gold(d.reported)):.1f}" for a, d in zip(plain, sets, strict=True)),
    )
    for name, (size, encoded) in ROWS.items():
        errors = (
            taught_error(d, size, d.similarities if encoded else None, trials.get((d.language, encoded)))
            for d in sets
        )
        row(name, *(f"{each:.1f}" for each in errors))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--languages", nargs="+", choices=NAMES, default=list(NAMES))
    parser.add_argument("--compared", type=int, help="Run BERT on so many evenly spaced pairs of a set.")
    parser.add_argument("--until", type=int, default=600, help="Score no gold pair after this one.")
    options = parser.parse_args()
    sets = {language: GoldSet(language, options.until) for language in NAMES}
    chosen, trials = [sets[language] for language in options.languages], networks_without(sets)
    report(chosen, trials)
    if options.compared:
        drain(download_encoder(BERT))
        bert = drain(load_encoder(BERT))
        print("\n| | Pairs | AER % | BERT | Pairs a CPU second | BERT | Times as fast |\n" + "|---" * 7 + "|")
        for each in chosen:
            row(
                NAMES[each.language],
                beside_bert(each, options.compared, bert, trials.get((each.language, True))),
            )


if __name__ == "__main__":
    main()
