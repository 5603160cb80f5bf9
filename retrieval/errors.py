"""Errors a user can act on. Each message names the input and the remedy."""


class YijuError(Exception):
    """Interfaces show these as a message, never as a traceback."""


class InvalidInput(YijuError):
    """A malformed query, filter, date, option or setting."""


class Unreadable(YijuError):
    """A file that cannot be read: damaged, encrypted, empty, too large or of an unknown kind."""


class NotFound(YijuError):
    """No such thing, or none within the caller's scope. The two look the same on purpose."""


class Forbidden(YijuError):
    """The caller may not do this."""


class Conflict(YijuError):
    """The request no longer fits what is stored."""


class Unavailable(YijuError):
    """A model, store or outside source cannot be used."""
