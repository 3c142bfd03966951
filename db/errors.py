"""Failures that a user can act on."""


class GuestlensError(Exception):
    """A failure whose message is fit to show: one plain sentence, and what to do next."""


class WarehouseBusy(GuestlensError):
    """Another program kept the warehouse open for longer than we were willing to wait."""


class NewerWorkspace(GuestlensError):
    def __str__(self) -> str:
        return (
            "This workspace was written by a newer release of Guestlens. "
            "Upgrade Guestlens to open it."
        )


class Unwritable(GuestlensError):
    """Takes the folder, and the cause as words or as the system's error."""

    def __str__(self) -> str:
        folder, cause = self.args
        return (
            f"Cannot write to {folder} ({getattr(cause, 'strerror', None) or cause}). "
            "Nothing stored is lost: "
            "check the folder's permissions and the free disk space, then try again."
        )


class Damaged(GuestlensError):
    """Part of a warehouse cannot be read."""
