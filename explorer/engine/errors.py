"""The one error that users are meant to see."""


class InputError(ValueError):
    """What the user gave cannot be used. The message is shown as it is, so it names the cause."""
