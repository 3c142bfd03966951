"""The report on a place or an area, as PDF and Excel."""
