"""One module per analysis: each reads the warehouse, computes, and stores its results."""
