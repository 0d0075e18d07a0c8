class Error(Exception):
    """Bad audio, a missing model or the like. The message gives the cause, then a remedy."""

    __module__ = "earful"


class OptionError(Error, ValueError):
    """An option is wrong, such as a language that the model lacks."""

    __module__ = "earful"


class EarfulWarning(UserWarning):
    """A doubt that does not stop the work."""

    __module__ = "earful"
