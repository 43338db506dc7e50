import pytest

from explorer.engine.corpus.search import find_pairs


@pytest.mark.parametrize(
    ("query", "pairs"),
    [
        ("", [0, 1, 2, 3]),
        ("HOUSE", [0, 2]),
        ("house bleue", [2]),
        ("hous", [0, 2, 3]),
        ("l'eau", [3]),
        ("cat", []),
        ("#3", [2]),
        ("#0", []),
        ("#9", []),
    ],
)
def test_search(corpus_of, query, pairs):
    corpus = corpus_of(
        ("The house.", "La maison."),
        ("", "Rien."),
        ("A blue House", "Une maison bleue"),
        ("Houses by the water", "Des maisons sur l'eau"),
        languages=("en", "fr"),
        tokenized=False,
    )
    assert find_pairs(corpus, query).tolist() == pairs
