"""The table of output formats. The command's choices and its help come from it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from signpair.model.request import Detail, Request
from signpair.registry import imported

if TYPE_CHECKING:
    from signpair.inputs.log import InputLog
    from signpair.model.results import Result
    from signpair.model.trained import TrainedModel

# A format that does not suit the model must say so when it is called, before it gives a line.
Writer = Callable[[Iterable["Result"], "TrainedModel", Request, "InputLog"], Iterator[str]]


@dataclass(frozen=True)
class Format:
    code: str  # its Writer, as "module:function" in this package
    summary: str
    detail: Detail = "none"  # what it shows of the reasons; the rest is not worked out
    calls_only: bool = False
    most_specific: bool = False
    usual_probability: float = Request.usual_probability

    def writer(self) -> Writer:
        writer: Writer = imported(__name__, self.code)
        return writer

    def narrowed(self, request: Request) -> Request:
        """Narrow the request to what this format has room for."""
        return replace(
            request,
            detail=self.detail,
            calls_only=request.calls_only or self.calls_only,
            most_specific=request.most_specific or self.most_specific,
            usual_probability=self.usual_probability,
        )


FORMATS = {
    "tsv": Format("tsv:lines", "a row for each protein and category", "contributions"),
    "summary": Format(
        "summary:lines", "a row for each protein", "hits", calls_only=True, most_specific=True
    ),
    "cafa": Format("cafa:lines", "protein, term and probability", usual_probability=0.01),
    "id2gos": Format("id2gos:lines", "each protein's calls, for goatools", calls_only=True),
    "gaf": Format("gaf:lines", "the calls as GAF 2.2", "supporters", calls_only=True),
    "gmt": Format("gmt:lines", "each called term's proteins, for GSEA", calls_only=True),
}
