"""Translation memories in TMX, versions 1.1 to 1.4."""

from collections.abc import Iterable, Iterator

from explorer.engine.corpus.languages import standard_code
from explorer.formats.corpus.reading import Pair, Reading, pairs_of_units, same_language
from explorer.formats.text import line_error
from explorer.formats.xml import plain_text, stream_units

_CODE = ("bpt", "ept", "it", "ut")
_PLACEHOLDERS = ("ph",)


def read_tmx(path: object, chunks: Iterable[str], reading: Reading) -> Iterator[Pair]:
    reading.format = "TMX"
    return pairs_of_units(path, _units(path, chunks), reading)


def _units(path: object, chunks: Iterable[str]) -> Iterator[dict[str, str]]:
    source = ""
    for element, _, line in stream_units(path, chunks, ("header", "tu")):
        if element.tag == "header":
            source = element.get("srclang", "")
            source = standard_code(source) or source
            continue
        unit: dict[str, str] = {}
        for variant in element.findall("tuv"):
            if not (code := variant.get("xml:lang") or variant.get("lang")):
                raise line_error(path, line, "has a <tuv> that does not name its language.")
            text = plain_text(path, line, variant.find("seg"), _CODE, _PLACEHOLDERS)
            unit.setdefault(standard_code(code) or code.lower(), text)
        first = source if source in unit else next((c for c in unit if same_language(c, source)), None)
        if not first and standard_code(source):
            first = source
        yield {first: ""} | unit if first else unit
