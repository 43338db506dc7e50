"""The one road from a corpus to its links: EM, the encoder, teaching, linking again, and the user's links.

The commands and the API go all the way with `Aligner.train` or `Aligner.align`. A project's stages take the
steps of `AlignedCorpus` one at a time, so that a correction repeats only the last ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.compiled.blocks import usable
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.alignment.links.terms import TermPlaces, find_terms, with_terms, without_lone_tags
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.second_pass.teaching import Examples, teach
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, AlignmentSettings
from explorer.engine.alignment.training import introduced, link_pairs, train
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import language_name, same_language
from explorer.engine.corpus.own_terms import OwnTerms
from explorer.engine.corpus.sampling import seems_swapped
from explorer.engine.corpus.text import Bitext
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.encoder.encoder import Encoder
from explorer.engine.encoder.similarities import Similarities, word_similarities
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.project.alignment.encoder import load_encoder

Terms = tuple[tuple[str, str], ...]  # each with its translation


@dataclass(frozen=True)
class Guidance:
    """What the aligner is given besides the text."""

    corrections: tuple[Correction, ...] = ()
    terms: Terms = ()
    encoder: Encoder | None = None
    # It sees the model's own links before the corrections teach, and may refuse them.
    check: Callable[[Links], None] | None = None
    advises: bool = True  # whether to remark that the corpus is too small, which an encoder makes up for


@dataclass(frozen=True, eq=False)
class Aligner:
    """A trained model, with all else that it needs to align new text. A model file holds these fields."""

    model: Model
    tokenizers: tuple[Tokenizer, Tokenizer]  # of the text that it was trained on
    counts_pieces: bool = False  # its links counted the pieces between spaces, though it learnt from words
    taught: dict[str, float] = field(default_factory=dict)
    encoder: str = ""  # that it was used with
    terms: Terms = ()

    @staticmethod
    def train(
        corpus: Corpus, settings: AlignmentSettings, guidance: Guidance, threads: int | None = None
    ) -> Steps["AlignedCorpus"]:
        """Trains an aligner on a corpus, and aligns that. The result has the aligner."""
        run = partial(train, corpus.bitext, settings, threads)
        alignment = yield from run(advises=guidance.advises and not guidance.encoder)
        if guidance.check:
            guidance.check(alignment.links())
        alignment = yield from run(alignment, corrections=guidance.corrections, advises=False)
        return (yield from AlignedCorpus.of(corpus, alignment).guided(guidance, threads))

    def check_languages(self, languages: tuple[str, str], path: object) -> None:
        for trained, language in zip(self.tokenizers, languages, strict=True):
            if trained.language and language and not same_language(trained.language, language):
                raise InputError(
                    f"{path}: has {language_name(language)} where the model was trained on "
                    f"{language_name(trained.language)}. To go on, name its languages with --langs."
                )

    def align(
        self, corpus: Corpus, guidance: Guidance, threads: int | None = None, is_first: bool = True
    ) -> Steps["AlignedCorpus"]:
        """Aligns new text. A pair's links depend on no other pair, so a corpus may come in blocks."""
        if is_first and seems_swapped(corpus, *self.model.vocabularies):
            raise InputError("The source seems to be in the model's target language. Swap its sides.")
        # What it was taught holds only with the same evidence.
        if self.taught and guidance.encoder and not self.encoder:
            raise InputError("The model was taught without an encoder. Train it again with both.")
        if self.encoder and not guidance.encoder:
            guidance = replace(guidance, encoder=(yield from load_encoder(self.encoder)))
        model, bitext = introduced(self.model, corpus.bitext)
        alignment = yield from link_pairs(SecondPass(model), bitext, threads=threads)
        if guidance.check:
            guidance.check(alignment.links())
        return (yield from AlignedCorpus(self, corpus, bitext, alignment).guided(guidance, threads))

    def save(self, path: Path) -> Steps[None]:
        from explorer.formats.stored import archive, schema  # They would slow every other `align` down.

        kept = replace(self, model=self.model.without_unseen_words())
        yield from archive.write_archive(path, schema.MODEL, {"saved": kept})

    @staticmethod
    def load(path: Path) -> Steps["Aligner"]:
        """Reads a model's file, or takes the aligner out of a project's."""
        from explorer.formats.stored import archive, identity, schema

        if identity.archive_kind(path) == schema.PROJECT.name:
            from explorer.project.alignment.teaching import TEACHING, aligner_of
            from explorer.project.storage.assembly import open_for

            return (yield from aligner_of((yield from open_for(TEACHING, path, lines=False))))
        saved = (yield from archive.read_archive(path, schema.MODEL, {"saved": Aligner})).get("saved")
        if not isinstance(saved, Aligner):
            raise InputError(f"{path}: is damaged: it holds no model.")
        return saved


@dataclass(frozen=True, eq=False)
class AlignedCorpus:
    """A corpus on its way from the model's first pass to its final links."""

    aligner: Aligner
    corpus: Corpus
    bitext: Bitext  # in the ids of the alignment's model
    alignment: Alignment
    similarities: Similarities | None = None
    corrections: tuple[Correction, ...] = ()  # of the pairs that can be aligned
    places: TermPlaces = field(default_factory=dict)  # of the aligner's terms

    @staticmethod
    def of(corpus: Corpus, alignment: Alignment) -> "AlignedCorpus":
        """Starts from the corpus that a model was trained on."""
        aligner = Aligner(alignment.model, (corpus.source.tokenizer, corpus.target.tokenizer))
        return AlignedCorpus(aligner, corpus, corpus.bitext, alignment)

    @cached_property
    def second(self) -> SecondPass:
        return SecondPass(self.alignment.model, self.aligner.taught, self.similarities)

    def guided(self, guidance: Guidance, threads: int | None = None) -> Steps["AlignedCorpus"]:
        """Takes all the steps below."""
        encoder = guidance.encoder
        similarities = (yield from word_similarities(encoder, self.corpus, threads)) if encoder else None
        taught = yield from self.given(similarities, guidance.corrections).taught()
        return (yield from (yield from taught.relinked(threads=threads)).with_terms(guidance.terms))

    def given(self, similarities: Similarities | None, corrections: Sequence[Correction]) -> "AlignedCorpus":
        aligner = replace(self.aligner, encoder=similarities.encoder if similarities else "")
        used = usable(self.bitext)
        kept = tuple(each for each in corrections if used[each.pair])
        return replace(self, aligner=aligner, similarities=similarities, corrections=kept)

    def examples(self) -> Examples | None:
        """Studies the corrected pairs, if there are any, with a model that has not seen their links."""
        second = replace(self.second, model=self.alignment.unconstrained or self.alignment.model)
        return Examples.of(second, self.bitext, self.corrections) if self.corrections else None

    def taught(self) -> Steps["AlignedCorpus"]:
        """Teaches the aligner the corrections, if its settings allow that. No link changes yet."""
        if not (self.alignment.settings.teaching and (examples := self.examples())):
            return self
        return replace(self, aligner=replace(self.aligner, taught=(yield from teach(self.second, examples))))

    def relinked(self, pairs: ArrayLike | None = None, threads: int | None = None) -> Steps["AlignedCorpus"]:
        """Links again, by the encoder and what was taught. Given some `pairs`, only those may be read."""
        if not (self.aligner.taught or self.similarities):
            return self
        new = yield from link_pairs(self.second, self.bitext, pairs, threads)
        changed = replace(self.alignment, candidates=new.candidates, probabilities=new.probabilities)
        return replace(self, alignment=replace(changed, forward=new.forward, reverse=new.reverse))

    def with_terms(self, terms: Terms, pairs: ArrayLike | None = None) -> Steps["AlignedCorpus"]:
        """Adds terms to the aligner's, and finds them in all the pairs or in some."""
        aligner = replace(self.aligner, terms=tuple(dict.fromkeys(terms + self.aligner.terms)))
        own = OwnTerms(aligner.terms, self.corpus.source.tokenizer, self.corpus.target.tokenizer)
        used = self.alignment.used
        wanted = used if pairs is None else used & np.isin(np.arange(len(used)), np.asarray(pairs))
        return replace(self, aligner=aligner, places=(yield from find_terms(self.corpus, own, wanted)))

    def links(self, kind: LinkKind = "posterior", threshold: float = DEFAULT_THRESHOLD) -> Links:
        """Gives the final links: tags and terms overrule the model, and corrections overrule all."""
        found = without_lone_tags(self.alignment.links(kind, threshold), self.corpus.bitext)
        return with_terms(found, self.places).replaced({each.pair: each.sure for each in self.corrections})
