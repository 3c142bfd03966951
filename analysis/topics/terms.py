"""The terms that topics are made of: words and short phrases, shown as guests spell them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.text.cleaning import Kind
from analysis.text.language import SUPPORTED
from analysis.text.tokens import Tokens, Vocabulary
from analysis.topics.documents import Documents
from analysis.topics.names import name_stems
from analysis.topics.sides import Passages

_FEWEST_USES = 3
_TOKENS_PER_FURTHER_USE = 150_000
_FEWEST_PHRASE_USES = 5
_PHRASE_NPMI = 0.45
_DENIAL_NPMI = 0.15
_SHORTEST_CORRECTED = 5
_PAST_ALPHABETS = "\u2000"


@dataclass(frozen=True, eq=False)
class Terms:
    """`keys` are stems, or two with a space between. Key `i` counts as the term `key_terms[i]`."""

    keys: np.ndarray
    key_terms: np.ndarray
    spellings: np.ndarray


class Reader:
    """Finds terms in any texts that have one vocabulary."""

    def __init__(self, terms: Terms, vocabulary: Vocabulary, ignored: Collection[str]) -> None:
        self.term_count = len(terms.spellings)
        self.is_candidate = _candidates(vocabulary, ignored)
        stems = pd.Index(vocabulary.stems)
        first, _, second = np.strings.partition(terms.keys, " ")
        firsts, seconds = stems.get_indexer(first), stems.get_indexer(second)
        is_word = (firsts >= 0) & (second == "")
        self.stem_terms = np.full(len(stems), -1, np.int32)
        self.stem_terms[firsts[is_word]] = terms.key_terms[is_word]
        is_phrase = (firsts >= 0) & (seconds >= 0) & (second != "")
        self.phrases = pd.Index(firsts[is_phrase] * len(stems) + seconds[is_phrase])
        self.phrase_terms = terms.key_terms[is_phrase]

    def find(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The position of each term's first token, and the term."""
        positions = np.flatnonzero(self.is_candidate[tokens.ids])
        stems = tokens.vocabulary.stem_ids[tokens.ids[positions]]
        terms = np.where(
            tokens.vocabulary.is_negation[tokens.ids[positions]], -1, self.stem_terms[stems]
        )
        starts, pairs = _pairs(tokens, positions)
        phrases = self.phrases.get_indexer(pairs)
        starts, phrases = starts[phrases >= 0], phrases[phrases >= 0]
        is_free = np.diff(starts, prepend=-2) > 1
        terms[starts[is_free]] = self.phrase_terms[phrases[is_free]]
        terms[starts[is_free] + 1] = -1
        return positions[terms >= 0], terms[terms >= 0]

    def documents(self, passages: Passages) -> Documents:
        positions, terms = self.find(passages.tokens)
        return Documents(np.searchsorted(positions, passages.offsets), terms, self.term_count)


def learn_terms(passages: Passages, ignored: Collection[str], *, as_published: bool) -> Terms:
    """The words that are neither rare, vague nor `ignored`.

    As published, misspelt words are corrected. Otherwise names are left out and phrases are added.
    """
    tokens, vocabulary = passages.tokens, passages.tokens.vocabulary
    is_candidate = _candidates(vocabulary, ignored)
    is_word = is_candidate & ~vocabulary.is_negation
    word_uses = np.bincount(tokens.ids, minlength=len(is_word)) * is_word
    uses = np.bincount(vocabulary.stem_ids, word_uses, len(vocabulary.stems))
    fewest = _FEWEST_USES + int(uses.sum()) // _TOKENS_PER_FURTHER_USE
    is_kept = uses >= fewest
    if is_kept.any() and not as_published:
        counted = is_word & is_kept[vocabulary.stem_ids]
        is_kept[name_stems(passages, np.flatnonzero(counted[tokens.ids]))] = False

    words = pd.DataFrame({"word": vocabulary.words, "stem": vocabulary.stem_ids, "uses": word_uses})
    words = words[is_kept[vocabulary.stem_ids]].sort_values(["uses", "word"], ascending=False)
    words = words.drop_duplicates("stem")
    stems = [vocabulary.stems[stem] for stem in words["stem"].tolist()]
    spellings = dict(zip(stems, words["word"].tolist(), strict=True))
    corrections = {}
    if as_published:
        rare = [vocabulary.stems[stem] for stem in np.flatnonzero(~is_kept & (uses > 0))]
        corrections = _corrections(rare, stems)
    else:
        spellings |= _phrases(tokens, is_candidate, is_kept, max(fewest, _FEWEST_PHRASE_USES))

    # In alphabetical order, so that the terms do not depend on what else was tokenised.
    numbers = {key: number for number, key in enumerate(sorted(spellings))}
    key_terms = numbers | {wrong: numbers[right] for wrong, right in corrections.items()}
    return Terms(
        np.array(list(key_terms), str),
        np.array(list(key_terms.values()), np.int32),
        np.array([spellings[key] for key in numbers], str),
    )


@cache
def _word_list(code: str, name: str) -> list[str]:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return lists.get(code, {}).get(name, "").split()


def _candidates(vocabulary: Vocabulary, ignored: Collection[str]) -> np.ndarray:
    """Which words may be a term or part of one."""
    is_candidate = vocabulary.is_term & (vocabulary.kinds == Kind.WORD)
    is_candidate &= np.fromiter(map(len, vocabulary.words), int, len(is_candidate)) > 1
    if vocabulary.language.code in SUPPORTED:
        is_candidate &= np.array([word < _PAST_ALPHABETS for word in vocabulary.words], bool)
    vague = [*_word_list(vocabulary.language.code, "vague"), *ignored]
    for forms in vocabulary.forms(vague, exact=False):
        is_candidate[forms] = False
    return is_candidate


def _pairs(tokens: Tokens, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of `positions` could make a phrase with the next, and a code for each pair of stems.

    Between the two may stand a linking word or, after a negation, any stop word.
    """
    vocabulary = tokens.vocabulary
    is_link = np.zeros(len(vocabulary.words), bool)
    for forms in vocabulary.forms(_word_list(vocabulary.language.code, "links"), exact=True):
        is_link[forms] = True
    is_stop = (vocabulary.kinds == Kind.WORD) & ~vocabulary.is_term
    opens_text = np.zeros(len(tokens.ids) + 1, bool)
    opens_text[tokens.offsets] = True

    ids, gaps, following = tokens.ids[positions], np.diff(positions), positions[:-1] + 1
    between, is_negation = tokens.ids[following], vocabulary.is_negation[ids]
    is_bridged = is_link[between] | (is_negation[:-1] & is_stop[between])
    is_near = (gaps == 1) | ((gaps == 2) & is_bridged)
    is_near &= ~opens_text[following] & ~opens_text[positions[1:]] & ~is_negation[1:]
    starts = np.flatnonzero(is_near)
    stems = vocabulary.stem_ids[ids].astype(np.int64)
    return starts, stems[starts] * len(vocabulary.stems) + stems[starts + 1]


def _phrases(
    tokens: Tokens, is_candidate: np.ndarray, is_kept: np.ndarray, fewest: int
) -> dict[str, str]:
    """The spelling of each pair that stands together far more often than by chance, by its key."""
    vocabulary, width = tokens.vocabulary, len(is_kept)
    positions = np.flatnonzero(is_candidate[tokens.ids])
    uses = np.bincount(vocabulary.stem_ids[tokens.ids[positions]], minlength=width)
    chances = uses / max(len(positions), 1)
    is_denial = np.zeros(width, bool)
    is_denial[vocabulary.stem_ids[vocabulary.is_negation]] = True

    starts, pairs = _pairs(tokens, positions)
    codes, counts = np.unique(pairs, return_counts=True)
    first, second = np.divmod(codes, width)
    together = counts / max(len(positions), 1)
    npmi = np.log(together / (chances[first] * chances[second])) / -np.log(together)
    is_bound = np.where(
        is_denial[first], npmi > _DENIAL_NPMI, is_kept[first] & (npmi > _PHRASE_NPMI)
    )
    is_found = pd.Series(pairs).isin(codes[is_bound & is_kept[second] & (counts >= fewest)])

    at, ends = positions[starts[is_found]], positions[starts[is_found] + 1]
    between = np.where(ends - at == 2, tokens.ids[at + 1], -1)
    spelt = pd.DataFrame({"pair": pairs[is_found], "a": tokens.ids[at], "b": between})
    commonest = (
        spelt.assign(c=tokens.ids[ends]).value_counts().reset_index().drop_duplicates("pair")
    )
    return {
        f"{vocabulary.stems[pair // width]} {vocabulary.stems[pair % width]}": _spelt(
            [vocabulary.words[word] for word in words if word >= 0]
        )
        for pair, *words, _ in commonest.to_numpy().tolist()
    }


def _spelt(words: list[str]) -> str:
    """Tokens have lost the apostrophe of "salle d'eau"."""
    return re.sub(r" ([dl]) ", r" \1'", " ".join(words))


def _corrections(rare: list[str], common: list[str]) -> dict[str, str]:
    """For each rare stem that is one slip from a common one, the first such."""

    def shortenings(stem: str) -> list[str]:
        return [stem, *(stem[:at] + stem[at + 1 :] for at in range(1, len(stem)))]

    ranks: dict[str, int] = {}
    for rank, stem in enumerate(common):
        for shortened in shortenings(stem):
            ranks.setdefault(shortened, rank)
    near = {
        stem: [ranks[shortened] for shortened in shortenings(stem) if shortened in ranks]
        for stem in rare
        if len(stem) >= _SHORTEST_CORRECTED
    }
    return {stem: common[min(found)] for stem, found in near.items() if found}
