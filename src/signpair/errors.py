"""The errors that users see in place of a traceback."""

import errno
import resource
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

# By errno: what is wrong, and the remedy.
NO_ROOM = {
    errno.ENOSPC: ("the disk is full", "Free some space"),
    errno.EDQUOT: ("your disk quota is used up", "Free some space"),
    errno.EFBIG: ("the file is larger than the disk or `ulimit -f` allows", "Lift that limit"),
}
# Under `ulimit -v`, the loader and the threads say only this, in errors of other classes.
_NO_ADDRESS_SPACE = (
    "failed to map segment",
    "cannot map zero-fill pages",
    "failed to locate and open",  # parasail
    "can't start new thread",
)


class InputError(ValueError):
    """A fault in a file or a setting. The message names the place, the value and the remedy."""


class MismatchError(ValueError):
    """The parts of a stored file do not fit together."""


class TooNewError(Exception):
    """A stored file holds something that this release does not know. The message names it."""


def require_known(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise TooNewError(f"{what} {name!r}")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise MismatchError(fault)


def reason(error: BaseException) -> str:
    """Never empty, as the text of many errors is."""
    return getattr(error, "strerror", None) or str(error).strip() or type(error).__name__


def is_out_of_memory(error: BaseException | None) -> bool:
    """Return True if this error, or one that led to it, comes from a lack of memory."""
    while error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        if _address_space() and any(words in str(error) for words in _NO_ADDRESS_SPACE):
            return True
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return False


def _address_space() -> int | None:
    """Return the bytes that `ulimit -v` allows, if it is set."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


def explained(error: Exception) -> str:
    """For the user: a fault of the input, or of the machine.

    >>> explained(MemoryError())
    'out of memory. Allow more, or give less input, and run again.'
    """
    if is_out_of_memory(error):
        detail = f" ({error!s:.200})" if isinstance(error, MemoryError) and str(error) else ""
        if limit := _address_space():
            detail += f", since `ulimit -v` allows only {limit / 1e6:,.0f} MB"
        return f"out of memory{detail}. Allow more, or give less input, and run again."
    if not isinstance(error, OSError):
        return reason(error)
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in NO_ROOM:
        fault, remedy = NO_ROOM[error.errno]
        return f"{place}{fault} ({reason(error)}). {remedy}, and run again."
    return f"{place}{reason(error):.500}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest valid name, or else the first few of them.

    >>> suggest("cosin", ["log", "cosine"])
    "Did you mean 'cosine'?"
    """
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    names = list(by_folded.values())
    return f"Choose from {', '.join(names[:15])}{', ...' if len(names) > 15 else '.'}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b", "c", "d"], most=2)
    ('a', 'a, b and c', 'a, b and 2 more')
    """
    if most and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
