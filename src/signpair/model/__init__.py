"""What the models of both jobs share: their parts, their file, predicting, and evidence."""
