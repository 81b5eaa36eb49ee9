"""The exceptions that stand for Weft's statuses."""


class Error(Exception):
    """The base of all that the Weft library reports."""


class ArgumentError(Error, ValueError):
    """A senseless value, a size that does not fit, or objects that do not belong together."""


class OutOfMemoryError(Error, MemoryError):
    """The host or a device has no room."""


class UnavailableError(Error, RuntimeError):
    """A device, a compiler or a feature is not on this machine."""

    def __str__(self) -> str:
        text = super().__str__()
        if "NVRTC" not in text:
            return text
        return f"{text}\nWith pip, install 'pyweft[cuda13]', or 'pyweft[cuda12]' for a driver older than 580."


class StateError(Error, RuntimeError):
    """The object cannot do this now."""


class DeviceError(Error, RuntimeError):
    """A kernel's assertion failed, `check` found a mistake, or a driver failed."""


class TableOverflowError(Error, OverflowError):
    """A table was asked to hold more than its capacity."""


class SystemCallError(Error, OSError):
    """The operating system refused something, such as reading a file."""


class CompileError(Error):
    """A kernel's source has a mistake. The message has the compiler's words and the line."""


# In the order of weft_status. The first is for a status that is not listed.
BY_STATUS = (
    Error,
    ArgumentError,
    ArgumentError,
    OutOfMemoryError,
    UnavailableError,
    StateError,
    DeviceError,
    Error,
    TableOverflowError,
    SystemCallError,
    CompileError,
)
