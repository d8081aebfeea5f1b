"""This module splits an OBO file into stanzas, and keeps the tags that signpair uses.

obonet is not used, because it needs an empty line between stanzas and keeps no line numbers.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

HEADER, TERM = "", "[Term]"

_TERM_TAGS = {
    *("id", "name", "namespace", "alt_id", "xref"),
    *("is_a", "relationship", "is_obsolete", "replaced_by"),
}
_TAG_AND_VALUE = re.compile(r"([\w-]+):\s*(.*)")
_MODIFIER_AND_COMMENT = re.compile(r"\s+(?:\{[^{}]*\}(?:\s+!.*)?|!.*)$")


@dataclass
class Stanza:
    heading: str  # This is TERM, HEADER, or another heading such as "[Typedef]".
    line: int
    tags: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def values(self, tag: str) -> list[str]:
        return self.tags.get(tag, [])

    def value(self, tag: str, default: str = "") -> str:
        """Return the value of a tag that should occur once. If it repeats, the last one counts."""
        return self.tags[tag][-1] if tag in self.tags else default


def read_stanzas(file: InputFile) -> Iterator[Stanza]:
    """Yield the file's header, even if it is empty, and then each stanza."""
    stanza = Stanza(HEADER, 1)
    for number, padded in read_lines(file):
        line = padded.strip()
        if line.startswith("["):
            yield stanza
            stanza = Stanza(line, number)
        elif match := _TAG_AND_VALUE.match(line):
            tag, value = match.groups()
            if stanza.heading != TERM or tag in _TERM_TAGS:
                stanza.tags[tag].append(_MODIFIER_AND_COMMENT.sub("", value))
        elif stanza.heading == TERM and line and not line.startswith(("!", "#")):
            raise file.error(f"{line[:40]!r} is not 'tag: value'. Mend or remove it.", number)
    yield stanza
