"""CPU time and peak memory of opening files at and past the stated limits, each in a process of its own."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

_MB = 1_000_000
_TMX = b'<tmx><tu><tuv lang="en"><seg>a</seg></tuv><tuv lang="fr"><seg>'
_END = b"</seg></tuv></tu></tmx>"
_ENTITIES = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))

# A beginning, a megabyte that is repeated, how often, and an end
CASES = {
    "A line of 2 MB, in words": (b"a ||| b\nc ||| ", b"one, two. " * (_MB // 10), 2, b"\n"),
    "A line of 2 MB, one word": (b"a ||| b\nc ||| ", b"a" * _MB, 2, b"\n"),
    "A line of 2 MB, punctuated, no spaces": (b"a ||| b\nc ||| ", b"ab.c,'d/-(" * (_MB // 10), 2, b"\n"),
    "A line of 2 MB, full stops": (b"a ||| b\nc ||| ", b"." * _MB, 2, b"\n"),
    "A line of 2 MB, tabs": (b"a\tb\nc\td", b"\t" * _MB, 2, b"\n"),
    "A line of 2 MB, commas": (b"", b"a," * (_MB // 2), 2, b"\n"),
    "One line of 10 GB": (b"", b"a" * _MB, 10_000, b""),
    "10 GB of pairs": (b"", b"a sentence ||| une phrase\n" * (_MB // 26), 10_000, b""),
    "10 GB of blank lines": (b"a ||| b\n", b"\n" * _MB, 10_000, b""),
    "10 GB of empty rows": (b"en,fr\na,b\n", b",\n" * (_MB // 2), 10_000, b""),
    "A CSV cell of 10 GB": (b'en,fr\na,b\nc,d\ne,"', b"a line\n" * (_MB // 7), 10_000, b""),
    "A TMX segment of 10 GB": (_TMX, b"a" * _MB, 10_000, _END),
    "An XML attribute of 10 GB": (_TMX + b'<hi x="', b"a" * _MB, 10_000, b""),
    "10 GB of XML without a unit": (b"<tmx>", b"<a/>" * (_MB // 4), 10_000, b""),
    "XML nested without end": (_TMX, b"<hi>" * (_MB // 4), 10_000, b""),
    "XML entities that expand to 3 GB": (
        b'<!DOCTYPE tmx [<!ENTITY e0 "abc">%s]>%s&e9;' % (_ENTITIES, _TMX),
        b"",
        0,
        _END,
    ),
}

_OPEN = """
import resource, sys, time
from pathlib import Path
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.project.importing import ImportOptions, import_corpus
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    imported = drain(import_corpus([Path(sys.argv[1])], ImportOptions(tokenized=False)))
    outcome = f"read {len(imported.corpus)} pairs"
except InputError as error:
    outcome = "refused" + str(error).removeprefix(sys.argv[1])[:70]
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"{time.process_time():5.1f} s {peak:5.0f} MB  {outcome}")
"""


def main(*wanted):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corpus.gz"
        for name, (start, piece, times, end) in CASES.items():
            if not wanted or any(word in name for word in wanted):
                path.write_bytes(gzip.compress(start) + gzip.compress(piece) * times + gzip.compress(end))
                run = subprocess.run([sys.executable, "-c", _OPEN, path], capture_output=True, text=True)
                print(f"{name:<40}{run.stdout.strip() or 'FAILED ' + run.stderr[-200:]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
