"""The `guestlens` command and the scoring API."""
