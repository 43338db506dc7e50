"""Tags parts of speech with the Hanover tagger, and repairs its commonest mistakes."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.lookup.any_language import LONGEST_WORD, tagger
from explorer.engine.lookup.english.units import ENDS, Sentence, Unit, at, last_verb
from explorer.engine.lookup.probabilities import Lexicon
from explorer.engine.lookup.word_lists import EnglishWords

_PARTS = {"NN": "noun", "NP": "name", "AJ": "adjective", "OR": "adjective", "AV": "adverb", "XX": "adverb"}
_PARTS |= {"AT": "determiner", "DT": "determiner", "DP": "determiner", "PN": "pronoun", "EX": "pronoun"}
_PARTS |= {"PR": "preposition", "TO": "preposition", "PO": "preposition", "CJ": "conjunction", "CR": "number"}
_PARTS |= {"PU": "punctuation", "IT": "interjection", "ZZ": "name", "UN": "name"}
_TENSES = {"B": "present", "Z": "present", "0": "present", "D": "past"}
_TENSES |= {"I": "infinitive", "N": "participle", "G": "gerund"}
_CONTRACTED = re.compile(r"(.+?)(n't|'s|'re|'ve|'ll|'d|'m|(?<=^can)not)", re.IGNORECASE)
_ARTICLES = ("AT0", "DPS")
_LONGEST_SENTENCE = 120  # words; a longer run is analysed in pieces, so that time stays linear
_SUBJECTS = ("noun", "name", "pronoun")


def sentences_of(tokens: Sequence[str], lexicon: Lexicon, english: EnglishWords) -> list[Sentence]:
    sentences = [Sentence(tokens, lexicon, english)]
    for unit in _split_contractions(tokens, english):
        sentences[-1].append(unit)
        if unit.word in (".", "?", "!", ";") or len(sentences[-1]) == _LONGEST_SENTENCE:
            sentences.append(Sentence(tokens, lexicon, english))
    return [sentence for sentence in sentences if sentence]


def _split_contractions(tokens: Sequence[str], english: EnglishWords) -> list[Unit]:
    """One unit a word, with don't as do and n't however the tokeniser cut it."""
    units: list[Unit] = []
    for n, token in enumerate(token.replace("’", "'") for token in tokens):
        if token.lower() == "'t" and units and re.search(".[nN]$", units[-1].text):
            units[-1].text = units[-1].text[:-1]
            units.append(Unit("n't", (n,)))
        elif token.lower() == "'clock" and units:
            units[-1:] = [Unit("o'clock", (n - 1, n))]
        elif token[-2:].lower() == "s'" and len(token) > 2:
            units += [Unit(token[:-1], (n,)), Unit("'s", (n,))]
        elif match := _CONTRACTED.fullmatch(token):
            units += [Unit(match[1], (n,)), Unit(match[2], (n,))]
        else:
            units.append(Unit(token, (n,)))
    for unit in units:
        unit.as_typed, unit.word, unit.stem = unit.text, unit.text.lower(), unit.text.lower()
        unit.is_degree = unit.word in english.degrees
    return units


def _stand_in(text: str, following: str) -> str:
    """The tagger reads a carried token as a number or a name. Before a plural, a placeholder is a number."""
    kind, is_plural = kind_of(text), following.endswith("s") and following not in ("is", "was", "has", "does")
    if text.isdecimal() or not kind.is_carried:
        return text
    return "12" if kind is TokenKind.NUMBER or (kind is TokenKind.PLACEHOLDER and is_plural) else "Smith"


def tag(units: Sentence) -> Iterator[str]:
    """Tags one sentence."""
    # A sentence in capitals would be read as one long name.
    shouted = len(units) > 2 and all(unit.text == unit.text.upper() for unit in units)
    first = next((n for n, unit in enumerate(units) if unit.word[0].isalnum()), 0)  # past any quotation mark
    texts = [(unit.word if shouted else unit.text)[-LONGEST_WORD:] for unit in units]
    texts = [_stand_in(text, at(units, n + 1).word) for n, text in enumerate(texts)]
    for n, (unit, tag_) in enumerate(zip(units, tagger("en").tag_sent(texts, taglevel=0), strict=True)):
        if unit.word in ("ca", "wo", "sha", "ai") and at(units, n + 1).word != "n't":
            _retag(unit, "NP0", units.english)
        else:
            unit.word = units.english.contractions.get(unit.word, unit.word)
            _retag(unit, _plain_tag(unit, tag_, n > first and not shouted, units.english), units.english)
    for n in range(len(units)):
        _repair(units, n)
    _find_missing_verb(units)
    for unit in units if shouted else units[first : first + 1]:
        if unit.part != "name" and unit.word != "i":  # Its capital says nothing about the word.
            unit.text = unit.text.lower()
    yield "Each word gets its likeliest part of speech, given its neighbours"


def _plain_tag(unit: Unit, tag_: str, capital_counts: bool, english: EnglishWords) -> str:
    if not any(map(str.isalnum, unit.word)):
        return "POS" if tag_ == "POS" and unit.word == "'" else "PUN"
    if unit.word[0].isdigit():
        return "ORD" if tag_ == "ORD" else "CRD"
    if capital_counts and unit.text.istitle() and tag_[:2] == "VV":
        return "NP0"
    if "s-in-" in unit.word:
        return "NN2"
    if tag_ in ("NP0", "UNC", "ZZ0") and unit.text.islower():
        return "NN1"
    return english.fixed_tags.get(unit.word, tag_) if tag_[0] != "V" or unit.word == "please" else tag_


def _retag(unit: Unit, tag_: str, english: EnglishWords) -> None:
    unit.tag, unit.part = tag_, "verb" if tag_[0] == "V" else _PARTS.get(tag_[:2], "")
    unit.tense = _TENSES.get(tag_[-1], "") if unit.part == "verb" else ""
    unit.plural = tag_ == "NN2" or unit.word in english.plurals
    if tag_[:2] in ("VB", "VH", "VD"):
        unit.stem = {"B": "be", "H": "have", "D": "do"}[tag_[1]]
    elif tag_[:2] == "VV" or tag_ in ("NN2", "AJC", "AJS"):
        unit.stem = stem_as(unit.word, tag_)
    else:
        unit.stem = "would" if unit.word == "'d" else unit.word


@lru_cache(maxsize=1 << 16)
def stem_as(word: str, tag_: str) -> str:
    if tag_ in ("VVB", "VVI") or len(word) > LONGEST_WORD:
        return word
    if (word, tag_) == ("leaves", "NN2"):  # The tagger takes it for the plural of "leave".
        return "leaf"
    return str(tagger("en").analyze(word, tag_)[0]).lower() or word


@lru_cache(maxsize=1 << 16)
def possible_tags(word: str) -> tuple[str, ...]:
    """Gives the tags that a word can have, the likeliest first."""
    return tuple(tag_ for tag_, _ in tagger("en").tag_word(word[-LONGEST_WORD:], cutoff=7))


def _make_verb(unit: Unit, tags: Sequence[str], english: EnglishWords, surely: bool = False) -> bool:
    """Gives a word the first of these tags that it can have or, `surely`, that fits its ending."""
    possible = set(possible_tags(unit.word))
    possible |= {"VVB", "VVI"} if possible & {"VVB", "VVI"} else set()
    if surely and unit.part in ("noun", "adjective") and unit.word.isalpha() and possible.isdisjoint(tags):
        possible = {"VVD"} if unit.word.endswith("ed") else {"VVZ"} if unit.plural else {"VVB", "VVI"}
    found = [each for each in tags if each in possible and unit.part not in ("verb", "pronoun", "determiner")]
    if found:
        _retag(unit, found[0], english)
    return bool(found)


def _closed_class_tag(units: Sentence, n: int) -> str:
    """Tags the few words that belong to several closed classes, where their neighbours leave no doubt."""
    unit, before, after = units[n], at(units, n - 1), at(units, n + 1)
    is_nominal, precedes_verb = after.part in ("noun", "adjective"), last_verb(units[n:])
    match unit.word:
        case "her":
            return "DPS" if is_nominal and (unit.tag == "DPS" or after.part == "noun") else "PNP"
        case "his" if not is_nominal and after.part not in ("number", "adverb", "name", "verb"):
            return "PNP"
        case "mine" if before.part not in ("determiner", "adjective", "noun"):
            return "PNP"
        case "one" if before.part in ("adjective", "determiner") and not is_nominal:
            return "NN1"
        case "only" | "very" if before.tag in _ARTICLES and after.part == "noun":
            return "AJ0"
        case "that" if not precedes_verb:
            return "DT0"
        case "until" | "till" | "before" | "after" | "since" if unit.tag == "CJS" and not precedes_verb:
            return "PRP"
        case "neither" if before.word in units.english.nominatives:
            return "AV0"
        case "what" | "which" if after.part == "verb":
            return "PNQ"
        case "all" | "both" if before.part in ("pronoun", "noun", "name") and after.part == "verb":
            unit.role = "floating"
            return "AV0"
        case "no" | "longer" if "no longer" in (f"{before.word} {unit.word}", f"{unit.word} {after.word}"):
            return "AV0"
        case "that" if before.part == "verb" and after.tag in ("VBZ", "VBD", "VVZ", "VM0", "POS"):
            return "DT0"
        case "'s" if before.word == "let":
            unit.word = "us"
            return "PNP"
        case "'s" if unit.tag == "VBZ" and (verb := units.ahead(n)).tag == "VVN" and verb.stem != "call":
            return "VHZ" * (at(units, units.index(verb) + 1).tag in _ARTICLES)  # "she's sold the car"
        case "'s" if unit.tag == "POS" and after.tag in (*_ARTICLES, "AVP"):
            return "VBZ"
        case "'s" if unit.tag == "POS" and before.tag in ("PNP", "DT0", "EX0", "AVQ"):
            return "VBZ"
    return ""


def _is_name(units: Sentence, n: int) -> bool:
    """Says whether a common word is a name here, as in "Mr. Brown", "Sarah Brown" and "vote for Bush"."""
    unit, before, after, english = units[n], at(units, n - 1), at(units, n + 1), units.english
    if not (n and unit.text.istitle()) or unit.word in (*english.titles, *english.offices, *english.times):
        return False
    follows, leads = (e.part == "name" or e.word.rstrip(".") in english.titles for e in (before, after))
    is_alone = before.part in ("verb", "preposition", "conjunction") and after.part not in ("noun", "name")
    is_noun = unit.part == "noun" and (follows or leads or (is_alone and unit.tag == "NN1"))
    return is_noun or (follows and unit.part == "adjective")


def _repair(units: Sentence, n: int) -> None:
    unit, before, after = units[n], at(units, n - 1), at(units, n + 1)
    k, english = units.past_adverbs(n - 1, -1), units.english
    governor, earlier = at(units, k), at(units, k - 1 - (at(units, k - 1).word == "not"))
    is_last = after.part not in ("noun", "adjective", "name")
    is_order = (governor.stem, before.word) == ("do", "not") or earlier.word + governor.word == "letus"
    before_neither = (one.word for one, two in pairwise(units[:n]) if two.word == "neither")
    if tag_ := _closed_class_tag(units, n):
        _retag(unit, tag_, english)
    elif unit.tag == "VVN" and governor.word in english.nominatives and earlier.stem not in ("be", "have"):
        _retag(unit, "VVD", english)
    elif unit.tag == "VVN" and before.tag == "NN2" and after.part in ENDS:  # "the women run"
        if "VVB" in possible_tags(unit.word) and all(each.stem not in ("have", "get") for each in units[:n]):
            _retag(unit, "VVB", english)
    elif before.word in ("neither", "nor") and not english.nominatives.isdisjoint(before_neither):
        _make_verb(unit, ["VVZ", "VVD", "VVB"], english)  # "he neither smokes nor drinks"
    elif unit.tag == "NN1" and before.tag == "NN2" and after.word in ("and", "but"):
        _make_verb(unit, ["VVB"] * (not last_verb(units[:n])), english)
    elif _is_name(units, n):
        _retag(unit, "NP0", english)
    elif unit.part == "adjective" and unit.text.istitle() and before.tag[:2] in ("VV", "PR") and is_last:
        _retag(unit, "NN1", english)  # a language
    elif unit.part == "adverb" and before.tag == "VM0" and (not last_verb(units[n:])):
        _make_verb(unit, ["VVI"] * (unit.word not in ("not", "well", "still")), english)
    elif unit.part == "adverb" and n == 0 and after.tag in _ARTICLES and units[-1].word != "?":
        _make_verb(unit, ["VVB"] * (not last_verb(units)), english)
    elif unit.part in ("adverb", "conjunction") or (unit.part == "preposition" and unit.word != "like"):
        return
    elif governor.tag == "VM0" or is_order:
        _make_verb(unit, ["VVI"] * (unit.part != "name"), english)
    elif governor.word in english.nominatives and earlier.stem != "be":
        tags = ["VVI"] if earlier.tag[:2] in ("VD", "VM") else ["VVZ", "VVD", "VVB"]
        _make_verb(unit, tags, english, surely=True)
    elif before.part in ("", "punctuation", "interjection") and after.tag in (*_ARTICLES, "PNP"):
        _make_verb(unit, ["VVB"] * (after.word not in english.nominatives), english)


def _find_missing_verb(units: Sentence) -> None:
    """Finds the verb that was taken for the end of its subject, as in "the dog barks" or "does Tom work"."""
    verbs, english = [n for n, unit in enumerate(units) if unit.part == "verb"], units.english
    if len(verbs) == 1 and units[-1].word == "?" and units[verbs[0]].tag[:2] in ("VD", "VM"):
        start = units.past_adverbs(verbs[0] + 1)
        candidates = units[start + 1 : units.end_of_subject(start, prepositions=True) + 1]
        # It ends a noun phrase, and follows the head of the subject.
        following = [unit for before, unit in pairwise(units) if before.part in _SUBJECTS]
        ends = [u for u in following if u in candidates and at(units, units.index(u) + 1).part != "noun"]
        any(_make_verb(unit, ["VVI"], english) for unit in ends + candidates[::-1] if unit.part != "name")
    elif not any(unit.is_finite for unit in units):
        for subject, unit in pairwise(units):
            if subject.part not in _SUBJECTS:
                continue
            # With no full stop, "the cat sleeps" is a clause unless it is listed, as "the traffic lights" is.
            is_determined = subject.part != "noun" or units[0].part == "determiner"
            is_clause = unit.plural and is_determined and not subject.word.endswith(english.abstract_endings)
            is_clause = is_clause and not units.lexicon.lists_noun([subject.word, unit.stem])
            is_likely = is_clause or units[-1].word in ".!" or "VVZ" in possible_tags(unit.word)[:1]
            tags = ["VVB"] if subject.plural else ["VVZ", "VVD"] * is_likely
            tags += ["VVB"] * (subject.tag == "NN0" and "VVI" in possible_tags(unit.word)[:1])
            if unit.tag in ("VVN", "VVI"):
                _retag(unit, "VVD" if unit.tag == "VVN" else "VVB", english)
            may_be = unit.part == "noun" or unit.word == "like"
            surely = subject.plural and units[-1].word in ".!"
            if unit.is_finite or (may_be and _make_verb(unit, tags, english, surely)):
                break
