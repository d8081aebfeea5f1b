"""The table of voters. A voter says which reference proteins vote on a query, and how strongly.

A model gets one voter of each kind for each of its sources that the kind can use, if it suits
any aspect. To add a kind, write a subclass of `Voter` in a file of its own, and give it a line
here.
"""

from signpair.all_terms.voters.best import BestVote
from signpair.all_terms.voters.broad import BroadVote
from signpair.all_terms.voters.close import CloseVote
from signpair.all_terms.voters.distinct import DistinctVote
from signpair.all_terms.voters.neighbours import Neighbours
from signpair.all_terms.voters.partners import Partners
from signpair.all_terms.voters.second_tier import SecondTier
from signpair.all_terms.voters.voter import Voter
from signpair.all_terms.voters.whole import WholeBestVote, WholeBroadVote, WholeDistinctVote

VOTERS: dict[str, type[Voter]] = {
    "broad_vote": BroadVote,
    "close_vote": CloseVote,
    "best_vote": BestVote,
    "distinct_vote": DistinctVote,
    "second_tier": SecondTier,
    "whole_broad_vote": WholeBroadVote,
    "whole_best_vote": WholeBestVote,
    "whole_distinct_vote": WholeDistinctVote,
    "neighbours": Neighbours,
    "partners": Partners,
}
