"""Writes report.html, which needs no other file, and its figures."""

from collections.abc import Iterable
from pathlib import Path

from signpair.files import atomic_write, write_text
from signpair.report.drawing import Picture
from signpair.report.rendering import environment_of
from signpair.report.run import Run, rows


def write_page(
    package: str, run: Run, pictures: Iterable[Picture], folder: Path, /, **context: object
) -> None:
    """Render report.html.j2 from the templates of `package`, and write it with its figures."""
    environment = environment_of(package)
    environment.filters.update(rows=rows)
    template = environment.get_template("report.html.j2")
    page = template.render(run=run, settings=run.config, **context)
    for picture in pictures:
        with atomic_write(folder / "figures" / picture.file) as stream:
            stream.write(picture.svg)
    write_text(folder / "report.html", page)
