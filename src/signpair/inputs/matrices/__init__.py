"""These modules read similarities that another program has computed."""
