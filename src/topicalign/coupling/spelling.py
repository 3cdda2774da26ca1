"""Words that only look alike. Vectors built from pieces of words put lease beside leash."""

from rapidfuzz.distance import Indel

# Words look alike if they begin or end with the same piece, and share half their letters.
_PIECE = 3
_ALIKE = 0.5
# They are of one family if one holds the other (rent, rental) or they begin alike at length.
_SHORTEST_ROOT = 4
_FAMILY_PREFIX = 5


def only_look_alike(a: str, b: str) -> bool:
    """Whether two words are spelt much alike and yet are not of one family."""
    if a[:_PIECE] != b[:_PIECE] and a[-_PIECE:] != b[-_PIECE:]:
        return False
    short, long = sorted((a, b), key=len)
    if len(short) >= _SHORTEST_ROOT and (short in long or long.startswith(short[:_FAMILY_PREFIX])):
        return False
    return Indel.normalized_similarity(a, b) >= _ALIKE
