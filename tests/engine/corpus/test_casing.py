import pytest

from explorer.engine.corpus.casing import learn_casing
from explorer.engine.corpus.text import Text

TEXT = [
    "The new car is in New York .",
    "A new day , a new start : The end .",
    "We like New York and the iPhone .",
    "Then I saw the new EU .",
]


@pytest.mark.parametrize(
    ("folded", "cased"),
    [
        ("the new eu is in new york .", "The new EU is in New York ."),
        ("yes . then i saw the car", "Yes . Then I saw the car"),
        ('" we like it "', '" We like it "'),
        ("i saw : « the end »", "I saw : « The end »"),
        ("iphone cars", "iPhone cars"),
        ("3 cars for McCoy", "3 cars for McCoy"),
        ("", ""),
    ],
)
def test_capitals_come_back(folded, cased):
    assert learn_casing(Text.of(map(str.split, TEXT))).restore(folded.split()) == cased.split()


@pytest.mark.parametrize("text", [[line.lower() for line in TEXT], [], [""]])
def test_text_without_capitals_teaches_none(text):
    assert learn_casing(Text.of(map(str.split, text))).restore(["the", "eu"]) == ["the", "eu"]
