"""File import, the SQL models, and the pipeline that runs them and the analyses."""
