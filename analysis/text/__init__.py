"""The one text pipeline under every analysis: languages, cleaning, tokens and clauses."""
