"""The weights inside a saved model of all terms, as the rows of tables/model.tsv."""

from collections.abc import Iterator

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.classifier import AllTerms
from signpair.data.labels import Labels

COMBINER_HEADER = ("aspect", "member", "weight", "gap")


def combiner_rows(classifier: AllTerms, labels: Labels) -> Iterator[tuple[object, ...]]:
    """Give a row for each aspect and member. With networks, it is for a protein with partners."""
    combiners = [c.linked for c in classifier.network_combiners] or classifier.combiners
    titles = {voter.name: voter.title for voter in classifier.voters}
    for group, combiner in zip(labels.groups, combiners, strict=True):
        for member, weight in combiner.weights.items():
            yield Aspect(labels, group).name, titles.get(member, member), weight, combiner.gap
