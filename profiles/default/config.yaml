# Snakemake reads this profile on every run in this folder.
# After a kill, make the interrupted files again instead of stopping to ask.
rerun-incomplete: true
