from signpair.all_terms import model_table as all_terms_table
from signpair.chosen import model_table as chosen_table
from signpair.jobs.fit_files import load_members
from signpair.jobs.logs import logging_to
from signpair.loading.load import load_model
from signpair.tsv import write_rows

input, output = snakemake.input, snakemake.output

with logging_to(snakemake.log[0]):
    model = load_model(input.model).with_precision(snakemake.params.precision)
    model.save(output.model)
    if model.classifier.has_all_terms:
        rows = all_terms_table.combiner_rows(model.classifier, model.labels)
        write_rows(all_terms_table.COMBINER_HEADER, rows, output.table)
    else:
        fits = [member.fits for member in load_members(input.members)]
        rows = chosen_table.model_rows(model, fits, model.settings["solver"]["tol"])
        write_rows(chosen_table.HEADER, rows, output.table)
