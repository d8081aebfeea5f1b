"""These modules read NCBI's taxonomy and the taxon of each protein."""
