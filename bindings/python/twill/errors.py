"""What Twill raises. Each carries the library's own message."""


class TwillError(Exception):
    """The base of them all. A call that raises one has changed nothing, unless it is a step."""


class ArgumentError(TwillError, ValueError):
    """A wrong shape, a value out of range, or a call out of order."""


class ArgumentTypeError(TwillError, TypeError):
    """An argument of the wrong type, or a keyword that does not exist."""


class LimitError(TwillError):
    """A count past one of the library's limits."""


class OutOfMemoryError(TwillError, MemoryError):
    """The library could not get memory."""


class UnsupportedError(TwillError):
    """A kernel that this processor lacks, or threads that would not start."""


class DataError(TwillError, ValueError):
    """A file or saved bytes that are missing, wrong, too new or from another scene."""


class ClosedError(TwillError, RuntimeError):
    """The object was removed, or its world or scene was closed."""


class SceneWarning(UserWarning):
    """What the command would print as a warning."""


class RolloutWarning(UserWarning):
    """Some rollouts of a batch failed. Its `errors` says why."""
