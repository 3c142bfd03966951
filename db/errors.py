"""Failures that a user can act on."""


class GuestlensError(Exception):
    """A failure whose message is fit to show: one plain sentence, and what to do next."""


class WarehouseBusy(GuestlensError):
    """Another program kept the warehouse open for longer than we were willing to wait."""
