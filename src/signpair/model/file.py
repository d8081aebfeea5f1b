"""The model as one file. docs/outputs.md describes it, and `loading` opens it.

Users keep these files, so every later release must read each format, and the names of the fields
that are stored must not change. A new kind of source, member or voter needs no new format: a
release that does not know the kind says so.
"""

from signpair import archive
from signpair.files import StrPath
from signpair.model.trained import TrainedModel
from signpair.version import __version__

FORMAT_VERSION = 3
DOCUMENT = "signpair-model.json"


def save_model(model: TrainedModel, path: StrPath) -> None:
    sources = [
        {"name": name, "fields": archive.fields_of(source) | {"reference": None}}
        for name, source in model.sources.items()
    ]
    head = {"format_version": FORMAT_VERSION, "written_by": f"signpair {__version__}"}
    classifier = {"kind": model.classifier.kind} | archive.fields_of(model.classifier)
    fields = archive.fields_of(model) | {"sources": sources, "classifier": classifier}
    archive.save(head | fields, path, DOCUMENT)
