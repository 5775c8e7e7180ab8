"""Compare arms. The aggregates are views; only quantiles and p-values are computed here."""
