"""The hits of BLAST, PSI-BLAST or DIAMOND, as a ready matrix of bit scores."""

import math
from dataclasses import dataclass
from typing import Self

from signpair.data.statistics import Statistics
from signpair.inputs.matrices.hits import hit_rows
from signpair.inputs.matrices.matrix import write_matrix
from signpair.registry import Property
from signpair.sources import HitsSettings, SourceSettings
from signpair.sources.matrix import Matrix
from signpair.sources.source import Context


@dataclass(frozen=True, eq=False)
class ImportedHits(Matrix):
    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        assert isinstance(settings, HitsSettings)
        ids, file = context.reference.ids, context.locate.logging_to(context.log)(settings.hits)
        rows = hit_rows(file, ids, settings.score_column, context.log)
        assert context.matrix_path
        write_matrix(context.matrix_path, len(ids), rows)
        offers: list[Property] = ["non_negative", "self_scores", "evalues"]
        return cls(settings.kind, context.reference, settings.name, offers)

    @property
    def statistics(self) -> Statistics:
        return Statistics(math.log(2), 1.0)  # by the definition of a bit score
