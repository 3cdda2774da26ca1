"""Split documents by topic, align the topics across them, and find what each leaves out."""

import os
from importlib import import_module

import lazy_loader

from topicalign.version import __version__ as __version__

# onnxruntime reports each use to Microsoft, unless this is set before anything imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# The names in __init__.pyi load on first use, so that importing costs neither numba nor a model.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# The first import of the subpackage `review` binds that name here, hiding the function.
import_module("topicalign.review")
del globals()["review"]
