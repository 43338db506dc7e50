from math import log, prod

import pytest

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.decoding.story import tell
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import Dictionary, Entry
from explorer.engine.lookup.probabilities import FunctionWordOrigin, Lexicon
from explorer.engine.steps import drain
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.file import open_project, save_project
from explorer.project.state import Project, Status
from explorer.project.translation import SYSTEM, TRANSLATOR, decoder_of
from explorer.project.translation.lookup import SEARCH_MODEL


def dictionary(kind, *entries, languages=("en", "fr")):
    return Dictionary.of(kind, kind, languages, [Entry(*entry) for entry in entries])


def probabilities(dictionaries, word, part="", frequencies=None):
    lexicon = Lexicon(Tokenizer("en"), Tokenizer("fr"), frequencies or {})
    for each in dictionaries:
        drain(lexicon.add(each))
    candidates = lexicon.candidates(lexicon.votes([word]), word, part, lexicon.plain_wording)
    return {" ".join(each.words): each.probability for each in candidates}


def translate(project, sentence, *added):
    project = project.with_input(DICTIONARIES, (*project[DICTIONARIES], *added))
    return tell(decoder_of(drain(project.build(TRANSLATOR))), sentence).translation


def test_probabilities_follow_the_formula():
    listed = dictionary(
        "general",
        ("pool", "piscine", "noun", "", "", 0, 0),
        ("pool", "bassin", "noun", "", "", 0, 1),
        ("pool", "bassin", "noun", "", "", 1, 0),
        ("pool", "flotte", "noun", "", "", 2, 0, True),
        ("pool", "grouper", "verb"),
    )
    weights = {
        "piscine": 31.5**0.2,
        "bassin": (2**-0.7 + 2**-0.3) * 0.5**0.2,
        "flotte": 3**-0.3 * 0.15 * 0.5**0.2,
        "grouper": 0.01 * 0.5**0.2,
    }
    expected = {word: weight / sum(weights.values()) for word, weight in weights.items()}
    assert probabilities([listed], "pool", "noun", {"piscine": 31}) == pytest.approx(expected)
    assert next(iter(probabilities([listed], "pool", "verb"))) == "grouper"


def test_a_pair_listed_both_ways_beats_an_earlier_sense():
    forward = dictionary("general", ("pool", "billard", "noun"), ("pool", "piscine", "noun", "", "", 1))
    backward = dictionary("general", ("piscine", "pool", "noun")).turned()
    assert list(probabilities([forward], "pool")) == ["billard", "piscine"]
    assert list(probabilities([forward, backward], "pool")) == ["piscine", "billard"]


def test_the_glossary_wins_and_is_inflected(sample):
    own = dictionary("glossary", ("car", "bagnole"), ("buy", "acquérir"), ("red wine", "pinard", "noun", "m"))
    assert translate(sample, "They buy the white cars and the red wines.", own) == (
        "Ils acquièrent les bagnoles blanches et les pinards."
    )


def test_a_glossary_noun_leaves_the_verb_alone(sample):
    assert translate(sample, "They work.", dictionary("glossary", ("work", "boulot"))) == "Ils travaillent."


def test_titles_serve_only_for_what_nothing_else_lists(sample):
    titles = dictionary(
        "wikipedia", ("Black hole", "Trou noir"), ("Dog", "Canis"), ("New Zealand", "Nouvelle-Zélande")
    )
    assert translate(sample, "The dog sees the black holes.", titles) == "Le chien voit les trous noirs."
    assert "Nouvelle-Zélande" in translate(sample, "I like New Zealand.", titles)


def test_a_dictionary_supplies_only_what_a_trained_system_lacks():
    english, french = (
        ["the dog sleeps", "the cat sleeps", "the dog eats"],
        ["le chien dort", "le chat dort", "le chien mange"],
    )
    project = Project(drain(tokenize_corpus(english, french, ("en", "fr"))))
    listed = dictionary("general", ("dog", "toutou", "noun"), ("bark", "aboyer", "verb"))
    assert translate(project, "the dog barks.") == "le chien barks."
    assert translate(project, "the dog barks.", listed) == "le chien aboie."


def test_other_languages_are_looked_up_without_grammar_and_say_so():
    project = Project(drain(tokenize_corpus(["x"] * 2, ["the house is old", "the book"], ("de", "en"))))
    entries = (("house", "Haus"), ("the", "das"), ("old", "alt"), ("is", "ist"))
    project = project.with_input(DICTIONARIES, (dictionary("general", *entries).turned(),))
    project = drain(project.with_input(SYSTEM, "lookup").build(TRANSLATOR))
    assert "From German to English, look-up works without them" in project[TRANSLATOR].processing.notice
    assert translate(project, "das alte Haus") == "the old house"


def test_look_up_without_a_dictionary_says_what_it_needs(sample):
    with pytest.raises(InputError, match="needs a dictionary"):
        drain(sample.with_input(DICTIONARIES, ()).build(TRANSLATOR))


def test_a_saved_project_translates_without_retraining(sample, tmp_path):
    drain(save_project(sample, tmp_path / "saved"))
    opened = drain(open_project(tmp_path / "saved"))
    assert opened.status(SEARCH_MODEL) is Status.READY
    assert translate(opened, "The men walk.") == "Les hommes marchent."


def test_every_dictionary_probability_opens_to_what_gave_it(decoder):
    lattice, opened = decoder.translator.lattice("The speaker walks to the last house."), set()
    for option in (lattice.segment(n) for n in range(2, lattice.offered)):
        origin = option.origin
        if origin.kind != "dictionary":
            continue
        if isinstance(origin, FunctionWordOrigin):
            share = origin.odds[origin.chosen] / sum(origin.odds.values())
        else:
            weights = {
                count.words: sum(prod(vote.factors.values()) for vote in count.votes)
                * prod(count.factors.values())
                for count in origin.candidate.rivals
            }
            share = weights[option.words] / sum(weights.values())
            opened.add(origin.candidate.vote.entry.translation)
        assert option.features.get("dictionary", 0) == pytest.approx(log(share))
    assert opened >= {"président", "orateur", "marcher", "dernier", "durer"}
