"""Cases side by side, sweeps, inputs ranked by their effect, and their charts and workbooks."""
