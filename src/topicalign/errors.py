"""What the library raises and warns with."""

import errno
import re
import warnings
from pathlib import Path

# One link of a chain. A password may hold any sign, and Azure's "container@account" is no user.
_ON_A_SERVER = re.compile(
    r"(?P<scheme>(?<![\w+])(?!(?:zip|tar|file|local|memory|libarchive)://)[\w+]++://)"
    r"(?:(?<=abfs://)|(?<=abfss://)|(?<=az://)|[^/?#]*@|[^/:@\[]*:(?!\d+(?:[/?#]|$))[^@]*@)?"
    r"(?P<rest>(?:\[[^\]]*\]|(?!::).)*)"
)
# Any other parameter may be a secret, whatever it is called.
_PLAIN_PARAMETER = re.compile(
    r"(?i:id|p|page|lang|hl|locale|v|version|year|title|format)=[\w.,%-]{0,19}"
)
# A URL that was taken for a path has lost one of its slashes.
_URL_IN_A_MESSAGE = re.compile(r"""\b(\w{2,}+:)//?(?=\S*[@?])(\S+?)(?=[:.,)'"]*(?:\s|$))""")


class TopicAlignError(ValueError):
    """Bad input or a bad option. The message names it, the cause and the remedy."""

    def __str__(self) -> str:
        return discreet(super().__str__())


class OptionError(TopicAlignError):
    """An option that is wrong whatever the input. The command line exits with status 2."""


class NoDocumentsError(TopicAlignError):
    def __str__(self) -> str:
        return "There are no documents to work on. Give one at least."


class UnreadableError(TopicAlignError):
    """One file that cannot be read. `cause` says why and what to do."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return discreet(f"{self.path}: {self.cause}")


class TopicAlignWarning(UserWarning):
    """The work was done, but the result deserves a second look."""


def warn(message: str) -> None:
    warnings.warn(message, TopicAlignWarning, stacklevel=3)


def missing_extra(extra: str, purpose: str) -> TopicAlignError:
    return TopicAlignError(f"{purpose} needs the {extra} extra. {install_command(extra)}")


def install_command(extra: str) -> str:
    return f'In topicalign\'s source folder, run: pip install ".[{extra}]"'


def unwritable(path: Path | str, error: Exception) -> TopicAlignError:
    name = path.as_posix() if isinstance(path, Path) else path
    cause = getattr(error, "strerror", None) or str(error) or "it is read-only"
    return TopicAlignError(f"{name}: cannot be written ({cause}). {_remedy(error)}")


def _remedy(error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOSPC | errno.EDQUOT | errno.EFBIG:
            return "Free some space, or write to another disk."
        case errno.ENOENT:
            return "Make its folder, or choose another path."
        case errno.EACCES | errno.EPERM | errno.EBUSY:  # Windows says so of an open file too
            return "Close it if another program has it open, or check the permissions."
        case _:
            return "Choose another path."


def without_secrets(url: str) -> str:
    """Without a user and password, and without any parameter that might be a token."""

    def cleared(link: re.Match[str]) -> str:
        rest = (
            link["rest"].partition("#")[0] if link[0].lower().startswith("http") else link["rest"]
        )
        address, _, query = rest.partition("?")
        kept = "&".join(part for part in query.split("&") if _PLAIN_PARAMETER.fullmatch(part))
        return link["scheme"] + address.partition(";jsessionid")[0] + f"?{kept}" * bool(kept)

    return _ON_A_SERVER.sub(cleared, url)


def discreet(message: str) -> str:
    """The message, without the secrets of any URL in it."""

    def cleared(found: re.Match[str]) -> str:
        url = f"{found[1]}//{found[2]}"
        return found[0] if (shown := without_secrets(url)) == url else shown

    return _URL_IN_A_MESSAGE.sub(cleared, message)
