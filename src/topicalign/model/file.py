"""The saved-model file: a zip archive of JSON and NumPy arrays, with no pickle."""

import json
import os
import zipfile
import zlib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from topicalign.alignment.auto.hmm.profiles import PLACES, Profiles
from topicalign.alignment.auto.learned import LearnedTopics
from topicalign.alignment.auto.parameters import Parameters, shipped_parameters
from topicalign.alignment.findings import Name
from topicalign.atomic import replacing
from topicalign.checklists.topic import ListedTopic
from topicalign.errors import TopicAlignError
from topicalign.features.embedders.probes import MODEL_PROBE
from topicalign.features.embedders.static import DEFAULT, StaticEmbedder
from topicalign.numeric.arrays import Floats
from topicalign.results.codec import encoded

VERSION = 3
KIND = "topicalign model"
LARGEST_UNPACKED = 1 << 30
# Format 1 does not say how many documents had a topic, so each is taken to be well supported.
_FORMAT_1_SUPPORT = 10
# Its `strictness` was at most this many times the share of text with no topic.
_FORMAT_1_STRICTEST = 8


@dataclass(frozen=True)
class SavedModel:
    topics: LearnedTopics
    embedder: str
    probe: Floats


@dataclass(frozen=True)
class _Topic:
    label: str
    keywords: tuple[str, ...]
    stems: list[str]
    group: str | None
    words: str = ""
    support: tuple[int, int] = (1, 0)


@dataclass(frozen=True)
class _Header:
    """model.json. Format 2 had a checklist's `descriptions` alone, and only for legal text."""

    kind: str
    version: int
    embedder: str
    order: Literal["same", "free"]
    topics: list[_Topic]
    stems: list[str]
    checklist: tuple[ListedTopic, ...] | None = None
    is_legal: bool = False
    is_template: bool = False
    subtopics: tuple[Name, ...] = ()
    descriptions: list[str] | None = None


def write_model(model: SavedModel, path: str | os.PathLike[str]) -> None:
    topics = model.topics
    named = zip(topics.names, topics.keyword_stems, strict=True)
    header = _Header(
        KIND,
        VERSION,
        model.embedder,
        "same" if topics.same_order else "free",
        [
            _Topic(n.label, n.keywords, list(stems), n.group, n.words, n.support)
            for n, stems in named
        ],
        list(topics.stems),
        # A topic's source is a path on this machine.
        topics.checklist and tuple(replace(t, source="the model") for t in topics.checklist),
        topics.is_legal,
        topics.is_template,
        tuple(topics.subtopics),
    )
    arrays = vars(topics.profiles) | {
        "whitener": topics.whitener,
        "centre": topics.centre,
        "centred": topics.centred,
        "sizes": topics.sizes,
        "probe": model.probe,
    }
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date, so one model always gives the same bytes.
        for name, part in (("model", header), ("parameters", topics.parameters)):
            archive.writestr(
                zipfile.ZipInfo(f"{name}.json"), json.dumps(encoded(part)), zipfile.ZIP_DEFLATED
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
            return _restored(msgspec.convert(header, _Header), archive)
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
    msgspec.MsgspecError,
    zipfile.BadZipFile,
    zlib.error,
)


def _restored(header: _Header, archive: zipfile.ZipFile) -> SavedModel:
    count, probe = len(header.topics), _array(archive, "probe")
    shapes = _shapes(count, len(header.stems), probe.size)
    arrays: dict[str, Floats] = {}
    if header.version == 1:
        parameters = shipped_parameters()
        arrays["support"] = np.full(count, _FORMAT_1_SUPPORT, np.float32)
        arrays["unplaced"] = _array(archive, "strictness") / _FORMAT_1_STRICTEST
    else:
        # A stage that the file is too old to know takes today's parameters.
        saved = json.loads(archive.read("parameters.json"))
        parameters = msgspec.convert(encoded(shipped_parameters()) | saved, Parameters)
    arrays |= {name: _array(archive, name) for name in shapes if name not in arrays}
    if wrong := [name for name, shape in shapes.items() if arrays[name].shape != shape]:
        raise ValueError(f"{wrong[0]} has the wrong shape")
    if any(name.parent not in (None, *range(count)) for name in header.subtopics):
        raise ValueError("a subtopic is under no topic of its own")
    topics = LearnedTopics(
        [Name(t.label, t.keywords, t.group, t.words, t.support) for t in header.topics],
        [topic.stems for topic in header.topics],
        header.stems,
        Profiles(*(arrays[field.name] for field in fields(Profiles))),
        arrays["whitener"],
        arrays["centre"],
        arrays["centred"],
        arrays["sizes"],
        parameters,
        header.order == "same",
        _checklist(header),
        header.is_legal or header.descriptions is not None,
        header.is_template,
        header.subtopics,
    )
    # Release 0.1 had wordllama's vectors. Ours were tuned from those, and stand in for them.
    if header.embedder == "wordllama" or (header.version, header.embedder) == (1, DEFAULT):
        return SavedModel(topics, StaticEmbedder.name, MODEL_PROBE.vector(StaticEmbedder()))
    return SavedModel(topics, header.embedder, probe)


def _checklist(header: _Header) -> tuple[ListedTopic, ...] | None:
    if header.descriptions is not None:
        pairs = zip(header.topics, header.descriptions, strict=True)
        return tuple(ListedTopic(topic.label, text, group=topic.group) for topic, text in pairs)
    if header.checklist is not None and len(header.checklist) != len(header.topics):
        raise ValueError("it lists other topics than it has")
    return header.checklist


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
