"""The pyqtgraph charts."""
