"""Writes report.html, which needs no other file, and its figures."""

import base64
import math
from collections.abc import Iterable
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from signpair.data.statistics import SIGNIFICANT_EVALUE
from signpair.errors import listed
from signpair.files import atomic_write, write_text
from signpair.report import wording
from signpair.report.drawing import Picture
from signpair.report.run import Run, rows


def write_page(
    package: str, run: Run, pictures: Iterable[Picture], folder: Path, /, **context: object
) -> None:
    """Render report.html.j2 from the templates of `package`, and write it with its figures."""
    template = _environment(package).get_template("report.html.j2")
    page = template.render(run=run, settings=run.config, **context)
    for picture in pictures:
        with atomic_write(folder / "figures" / picture.file) as stream:
            stream.write(picture.svg)
    write_text(folder / "report.html", page)


def _environment(package: str) -> Environment:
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
        rows=rows,
        signed=wording.signed,
        source_name=wording.source_name,
    )
    return environment


def _data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
