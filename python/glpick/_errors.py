from typing import NoReturn


class ModelError(ValueError):
    """A file is malformed, needs what this build lacks, or asks for more than a limit allows."""

    where: str = ""
    """The place in the file as a JSON pointer, such as "/accessors/3/count", or empty."""


class ModelWarning(UserWarning):
    """Something in a file was repaired or left out."""


class DeviceError(RuntimeError):
    """A picture cannot be drawn here. Nothing else needs a GPU or a driver."""


def raise_status(status: str, where: str, message: str) -> NoReturn:
    """The extension calls this with the fields of a gp_error."""
    if where:
        message = f"{where}: {message}"
    if status in ("format", "unsupported", "limit"):
        error = ModelError(message)
        error.where = where
        raise error
    kinds = {"memory": MemoryError, "file": OSError, "device": DeviceError}
    raise kinds.get(status, ValueError)(message)
