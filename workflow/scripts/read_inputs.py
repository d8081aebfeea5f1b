from signpair import archive
from signpair.files import write_text
from signpair.inputs.log import InputLog
from signpair.jobs.checksums import require_unchanged
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.work_files import locator, save_size
from signpair.reference.read import read_reference

output, params = snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    log, limits = InputLog(), params.limits
    reference = read_reference(
        params.dataset, params.matrices, params.folds, limits, locator(limits), log
    )
    require_unchanged(params.checksums)
    archive.save(reference.proteins, output.proteins)
    archive.save(reference.labels, output.labels)
    archive.save(reference.taxonomy, output.taxonomy)
    write_text(output.ids, "".join(f"{name}\n" for name in reference.proteins.ids))
    save_size(reference, output.sizes)
    log.save(output.log)
    tell(reference.summary(params.dataset.name, log))
