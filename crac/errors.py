"""Errors that a user can act on. The command line prints them as one line."""


class CracError(Exception):
    """A problem with what the user asked for or supplied, not a bug."""


class InputError(CracError):
    """A fault in an input, located as `file:line: cause`."""

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = str(source), line, cause

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.cause}"
