"""The Jinja environment of every page. It imports neither matplotlib nor pandas, which are slow."""

import base64
import math
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from signpair.data.statistics import SIGNIFICANT_EVALUE
from signpair.errors import listed
from signpair.report import wording


@cache
def environment_of(package: str) -> Environment:
    """Find templates in `package`, and then among those that all pages share."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("signpair.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals.update(evalue=SIGNIFICANT_EVALUE)
    environment.tests.update(missing=math.isnan)
    environment.filters.update(
        aspect_name=wording.aspect_name,
        capitalised=wording.capitalised,
        counted=wording.counted,
        data_url=_data_url,
        listed=listed,
        mean_and_sd=wording.mean_and_sd,
        method_name=wording.method_name,
        number=wording.number,
        p_value=wording.p_value,
        percent=wording.percent,
        signed=wording.signed,
        source_name=wording.source_name,
    )
    return environment


def _data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
