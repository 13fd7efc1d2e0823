"""Finding, downloading and opening a data set's files. Archives are read where they lie, and never unpacked."""

import gzip
import logging
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scipy.io.matlab import MatReadError

from ssde.errors import RunError, UserError
from ssde.grapa.data.sources import SOURCES, Source

_FAULTS = (OSError, EOFError, ValueError, LookupError, TypeError, MatReadError)
_ARCHIVE_FAULTS = (zlib.error, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class DataFolder:
    """One data set's files, in the folder `root / name`."""

    root: Path
    name: str
    download: bool = False

    @property
    def source(self) -> Source:
        return SOURCES[self.name]

    def find(self, official: str, *other_forms: str) -> Path:
        """The official file, or another form of it that lies there. If asked, a missing one is downloaded."""
        folders = [folder for folder in _entries(self.root) if _plain(folder.name) == _plain(self.name)]
        present = {path.name.lower(): path for folder in folders for path in _entries(folder)}
        if found := next((present[name] for name in (official, *other_forms) if name in present), None):
            return found
        path = (folders[0] if folders else self.root / self.name) / official
        if not self.download:
            raise UserError(f"{path} is missing. {self._origin(official)} Or let 'ssde grapa --download' fetch it.")
        return self._fetch(path)

    @contextmanager
    def opening(self, official: str, *other_forms: str) -> Iterator[Path]:
        """Like `find`. Any fault in reading it becomes one error that names the file."""
        path = self.find(official, *other_forms)
        try:
            yield path
        except UserError:
            raise
        except (*_FAULTS, *_ARCHIVE_FAULTS) as error:
            raise UserError(
                f"{path} is truncated, damaged or not {self.source.title}'s ({error}). {self._origin(official)}"
            ) from None

    def wrong(self, why: str) -> UserError:
        """The error for files that can be read, but hold something else."""
        source = self.source
        return UserError(
            f"The files in {self.root / self.name} are not {source.title}'s: {why}. "
            f"Replace them with {', '.join(source.files)} from {source.base}"
        )

    def _origin(self, official: str) -> str:
        return f"Get it from {self.source.base}{official} ."

    def _fetch(self, path: Path) -> Path:
        """A file appears only once it is whole and has its checksum."""
        url = self.source.base + path.name
        import pooch  # here, since in a notebook importing it prints a warning about widgets

        pooch.get_logger().setLevel(logging.WARNING)
        try:
            pooch.retrieve(url, self.source.files[path.name], path.name, path.parent, progressbar=True)
        except ValueError:
            raise RunError(f"What {url} sent has the wrong checksum, and was not kept. Try again.") from None
        except OSError as error:
            raise RunError(f"Cannot download {url} ({error}). Fetch it by other means, as {path}.") from None
        return path


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise UserError(f"Cannot read the folder {folder}: {error.strerror}.") from None


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def unzipped(path: Path) -> bytes:
    """A file's content, whether or not it is gzipped: browsers unpack a file and may keep its name."""
    content = path.read_bytes()
    return gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content


def members(path: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Each ordinary file of a zip, a tar or a folder: its name, and a function to call before the next is taken."""
    if path.is_dir():
        yield from ((file.as_posix(), file.read_bytes) for file in sorted(path.rglob("*")) if file.is_file())
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                yield name, lambda name=name: archive.read(name)  # type: ignore[misc]
    else:
        with tarfile.open(path, "r|*") as stream:
            for member in stream:
                if file := member.isfile() and stream.extractfile(member):
                    yield member.name, file.read
