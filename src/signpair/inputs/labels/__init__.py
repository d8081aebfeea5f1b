"""These modules interpret labels, and turn annotations into categories."""
