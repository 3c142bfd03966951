"""Rebuilding what ships with the product. Run each as `python -m scripts.<name>`."""
