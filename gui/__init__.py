"""The desktop app and the reports."""
