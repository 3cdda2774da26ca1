"""The saved-model file: a zip archive of JSON and NumPy arrays, with no pickle."""

import json
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from topicalign.alignment.auto.hmm.profiles import PLACES, Profiles
from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.auto.parameters import Parameters, restored
from topicalign.alignment.findings import Name
from topicalign.atomic import replacing
from topicalign.errors import TopicAlignError
from topicalign.features.embedders.tables import DEFAULT, WORDLLAMA
from topicalign.model import format_1
from topicalign.numeric.arrays import Floats

VERSION = 2
KIND = "topicalign model"
LARGEST_UNPACKED = 1 << 30


@dataclass(frozen=True)
class SavedModel:
    topics: LearnedTopics
    embedder: str
    probe: Floats


def write_model(model: SavedModel, path: str | os.PathLike[str]) -> None:
    topics = model.topics
    header = {
        "kind": KIND,
        "version": VERSION,
        "embedder": model.embedder,
        "order": "same" if topics.same_order else "free",
        "topics": [
            {"label": n.label, "keywords": n.keywords, "stems": stems, "group": n.group}
            for n, stems in zip(topics.names, topics.keyword_stems, strict=True)
        ],
        "stems": topics.stems,
        "descriptions": topics.descriptions,
    }
    arrays = vars(topics.profiles) | {
        "whitener": topics.whitener,
        "centre": topics.centre,
        "centred": topics.centred,
        "sizes": topics.sizes,
        "probe": model.probe,
    }
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date, so one model always gives the same bytes.
        for name, part in (("model", header), ("parameters", asdict(topics.parameters))):
            archive.writestr(
                zipfile.ZipInfo(f"{name}.json"), json.dumps(part), zipfile.ZIP_DEFLATED
            )
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as stream:
                np.save(stream, np.asarray(array, "<f4"), allow_pickle=False)


def read_model(path: str | os.PathLike[str]) -> SavedModel:
    name = Path(path).as_posix()
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise ValueError("it unpacks to more than 1 GB")
            header = json.loads(archive.read("model.json"))
            if header["kind"] != KIND:
                raise ValueError("it is of another kind")
            if header["version"] > VERSION:
                raise TopicAlignError(
                    f"{name}: this model has format version {header['version']}, and this "
                    f"topicalign reads up to {VERSION}. Upgrade topicalign."
                )
            return _restored(header, archive)
    except TopicAlignError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise TopicAlignError(f"{name}: {error.strerror}. Check the model's path.") from error
    except _DAMAGE as error:
        raise TopicAlignError(
            f"{name}: is damaged, or is not a topicalign model ({error}). "
            "Save the model again, or restore a copy."
        ) from error


_DAMAGE = (
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def _restored(header: dict[str, Any], archive: zipfile.ZipFile) -> SavedModel:
    listed, stems = header["topics"], _texts(header["stems"])
    probe = _array(archive, "probe")
    shapes = _shapes(len(listed), len(stems), probe.size)
    if header["version"] == 1:
        arrays = format_1.added_arrays(len(listed), _array(archive, "strictness"))
        parameters, descriptions = format_1.parameters(), None
    else:
        arrays, descriptions = {}, header["descriptions"]
        parameters = restored(Parameters, json.loads(archive.read("parameters.json")))
    arrays |= {name: _array(archive, name) for name in shapes if name not in arrays}
    if descriptions is not None and len(_texts(descriptions)) != len(listed):
        raise ValueError("it describes other topics than it has")
    if wrong := [name for name, shape in shapes.items() if arrays[name].shape != shape]:
        raise ValueError(f"{wrong[0]} has the wrong shape")
    embedder, order, *labels = _texts(
        [header["embedder"], header["order"], *(topic["label"] for topic in listed)]
    )
    if header["version"] == 1 and embedder == DEFAULT:
        embedder = WORDLLAMA
    groups = _texts([topic["group"] or "" for topic in listed])
    topics = LearnedTopics(
        [
            Name(label, tuple(_texts(topic["keywords"])), group or None)
            for topic, label, group in zip(listed, labels, groups, strict=True)
        ],
        [_texts(topic["stems"]) for topic in listed],
        stems,
        Profiles(*(arrays[field.name] for field in fields(Profiles))),
        arrays["whitener"],
        arrays["centre"],
        arrays["centred"],
        arrays["sizes"],
        parameters,
        order == "same",
        descriptions,
    )
    return SavedModel(topics, embedder, probe)


def _shapes(n_topics: int, n_stems: int, width: int) -> dict[str, tuple[int, ...]]:
    by_topic = ("directions", "subjects", "openers", "titles", "centred")
    return {
        **dict.fromkeys(by_topic, (n_topics, width)),
        **dict.fromkeys(("lengths", "sizes", "support"), (n_topics,)),
        **dict.fromkeys(("centre", "probe"), (width,)),
        "stem_counts": (n_stems, n_topics),
        "stem_weights": (n_stems,),
        "places": (PLACES + 2, n_topics),
        "moves": (n_topics + 1, n_topics + 1),
        "unplaced": (1,),
        "whitener": (width, width),
    }


def _array(archive: zipfile.ZipFile, name: str) -> Floats:
    with archive.open(f"{name}.npy") as stream:
        array = np.lib.format.read_array(stream, allow_pickle=False)
        stream.read()  # the checksum is tested at the end of the entry
    if array.dtype != "<f4" or not np.isfinite(array).all():
        raise ValueError(f"{name} does not hold finite numbers")
    return np.ascontiguousarray(array, np.float32)


def _texts(values: object) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("a list of texts holds something else")
    return values
