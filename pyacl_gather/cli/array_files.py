"""Arrays in files: ``.npy``, or raw bytes named as ``PATH:DTYPE:SHAPE``."""

from __future__ import annotations

import contextlib
import io
import math
import os
import re
import stat
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.lib import format as npy

from ..aclnn.staging import Host
from ..errors import InvalidArgumentError
from ..runtime.arguments import as_dtype
from ..runtime.dtypes import ACL_CODES, device_dtype, in_native_order
from ..runtime.layout import Ints

# As in C and ACL, "float" has 32 bits. Numbers count bits, also where NumPy's would count bytes.
_DTYPE_WORDS = {
    "half": "float16",
    "float": "float32",
    "single": "float32",
    "double": "float64",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "float8_e8m0": "float8_e8m0fnu",
}
_DTYPE_STEMS = {
    "f": "float",
    "fp": "float",
    "bf": "bfloat",
    "i": "int",
    "u": "uint",
    "c": "complex",
}
# NumPy itself takes no header above 10000 bytes.
_MOST_HEADER_BYTES = 2**14


class Form(NamedTuple):
    """What a raw file does not say about itself."""

    dtype: np.dtype[Any]
    shape: Ints

    @classmethod
    def of(cls, array: Host) -> Form:
        """Return an array's form, whatever its byte order."""
        return cls(in_native_order(array.dtype), array.shape)

    @property
    def nbytes(self) -> int:
        """The size of the data."""
        return math.prod(self.shape) * self.dtype.itemsize

    def __str__(self) -> str:
        return f"{self.dtype} of shape {self.shape}"


class ArrayFile(NamedTuple):
    """A file as the command line names it."""

    path: str
    form: Form | None

    @classmethod
    def parse(cls, text: str) -> ArrayFile:
        """Split off the dtype and shape, unless the whole text is a file's name."""
        if text.count(":") < 2 or _is_npy_name(text) or os.path.lexists(text):
            return cls(text, None)
        path, dtype, shape = text.rsplit(":", 2)
        if "/" in shape:  # The colons are in a folder's name.
            return cls(text, None)
        return cls(path, Form(_parse_dtype(dtype, text), _parse_shape(shape, text)))

    def read(self, default: Form | None = None) -> Host:
        """Read the array. A raw file that names no form has the `default` one."""
        with _opened(self.path) as (file, size):
            has_magic = file.read(len(npy.MAGIC_PREFIX)) == npy.MAGIC_PREFIX
            file.seek(0)
            form = self.form or (None if _is_npy_name(self.path) else default)
            if form is not None and size == form.nbytes:
                return self._read_data(file, form)
            if has_magic and self.form is None:
                return self._read_npy(file, size)
            if form is not None:
                hint = "; it is a .npy file, so give its name alone" * has_magic
                raise InvalidArgumentError(
                    f"{self.path} has {size} bytes, but {form} takes {form.nbytes} bytes{hint}"
                )
            raise InvalidArgumentError(
                f"{self.path} is not a .npy file; if it holds raw data, add the dtype and shape, "
                f"as in {self.path}:float16:1x1024"
            )

    def encode(self, array: Host) -> bytes:
        """Return the contents of this file, if it were to hold `array`."""
        if self.form not in (None, Form.of(array)):
            raise InvalidArgumentError(
                f"{self.path} is named as {self.form}, but the result is {Form.of(array)}; "
                "give its name alone"
            )
        if not _is_npy_name(self.path):
            return array.tobytes()
        if array.dtype.name.startswith("float8"):
            raise InvalidArgumentError(f"a .npy file cannot hold {array.dtype}; write a raw file")
        contents = io.BytesIO()
        np.save(contents, array, allow_pickle=False)
        return contents.getvalue()

    def _read_npy(self, file: BinaryIO, size: int) -> Host:
        header = io.BytesIO(file.read(_MOST_HEADER_BYTES))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # About files that Python 2 wrote.
                readers = {1: npy.read_array_header_1_0} | dict.fromkeys(
                    (2, 3), npy.read_array_header_2_0
                )
                shape, is_fortran, dtype = readers[npy.read_magic(header)[0]](header)
            if any(each < 0 or isinstance(each, bool) for each in shape):
                raise ValueError(shape)
        except Exception:  # NumPy lets through whatever Python's own parser raises.
            raise InvalidArgumentError(
                f"{self.path} has a damaged .npy header; write it again with np.save"
            ) from None
        if dtype.hasobject:
            raise InvalidArgumentError(
                f"{self.path} holds pickled objects, which are never loaded; save numbers instead"
            )
        if dtype == np.dtype("V2"):  # All that np.save keeps of bfloat16.
            dtype = as_dtype("bfloat16")
        device_dtype(dtype, f"the dtype of {self.path}")
        form, held = Form(dtype, shape), size - header.tell()
        if form.nbytes > held:
            raise InvalidArgumentError(
                f"{self.path} is cut short: its header promises {form}, which takes "
                f"{form.nbytes} bytes, but only {held} bytes follow"
            )
        file.seek(header.tell())
        return self._read_data(file, form, is_fortran)

    def _read_data(self, file: BinaryIO, form: Form, is_fortran: bool = False) -> Host:
        values = np.fromfile(file, np.uint8, form.nbytes)
        try:
            return values.view(form.dtype).reshape(form.shape, order="F" if is_fortran else "C")
        except (ValueError, OverflowError) as error:
            raise InvalidArgumentError(f"{self.path} cannot be read as {form}: {error}") from None


@contextlib.contextmanager
def _opened(path: str) -> Iterator[tuple[BinaryIO, int]]:
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe could wait for ever.
            raise InvalidArgumentError(f"{path} is not a regular file")
        with Path(path).open("rb") as file:
            yield file, status.st_size
    except OSError as error:
        hint = "; name a raw file as PATH:DTYPE:SHAPE" * (":" in path)
        raise InvalidArgumentError(f"cannot read {path!r}: {error.strerror}{hint}") from None


def _is_npy_name(path: str) -> bool:
    return path.lower().endswith(".npy")


def _parse_dtype(spelling: str, text: str) -> np.dtype[Any]:
    name = re.sub(r"^(acl_|dt_|np\.|numpy\.|torch\.)|_t$", "", spelling.strip().lower())
    name = re.sub(r"^[a-z]+(?=\d)", lambda stem: _DTYPE_STEMS.get(stem[0], stem[0]), name)
    name = _DTYPE_WORDS.get(name, name)
    if name not in ACL_CODES:
        raise InvalidArgumentError(
            f"{text} has the unknown dtype {spelling!r}; write PATH:DTYPE:SHAPE with one of "
            + ", ".join(ACL_CODES)
        )
    return as_dtype(name)


def _parse_shape(spelling: str, text: str) -> Ints:
    inner = spelling.strip(" ()[]").removesuffix(",")
    sizes = re.split(r"[xX,\N{MULTIPLICATION SIGN}]", inner) if inner else []
    if not all(re.fullmatch(r" *[0-9]{1,19} *", size) for size in sizes):
        raise InvalidArgumentError(
            f"{text} has the shape {spelling!r}; write sizes as in 1x1024 or 1,1024"
        )
    return tuple(map(int, sizes))
