"""The cross-encoder and its judges. Usage: python -m training.rerank

Each stage is kept in the training cache, so a run that was stopped goes on where it was.
"""

import json
import random
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from topicalign.features.tokens.subwords import SubwordTokenizer
from topicalign.numeric.weights import write_weights
from topicalign.review.cross_encoder import FOLDER, CrossEncoder
from topicalign.review.rerank import Judges
from training.corpora import WORK, kept
from training.rerank import judges
from training.rerank.episodes import Episode, contract_episodes, folder_episodes
from training.rerank.folders import Folder, load_folders, parts
from training.rerank.network import START, Network, export
from training.rerank.pairs import folder_groups
from training.rerank.public import public_groups
from training.rerank.tuning import tune
from training.review.storing import arrays_of


def tuned() -> Network:
    """The public sets come first, and the labelled folders a part at a time."""
    tokenizer = json.loads(Path(hf_hub_download(START, "tokenizer.json")).read_bytes())
    (FOLDER / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")))
    ids = cache(SubwordTokenizer.from_file(FOLDER / "tokenizer.json").ids)
    torch.manual_seed(0)
    network = Network()
    tune(network, "public", public_groups(random.Random(0)), ids, (1e-4, 6e-5))
    for seed, part in enumerate(parts()):
        groups = folder_groups(load_folders(part), random.Random(seed))
        tune(network, part.stem, groups, ids, (1e-4, 8e-5))
    return network


def episodes_of(folders: Sequence[Folder], seed: int) -> Iterator[Episode]:
    rng = random.Random(seed)
    for folder in folders:
        yield from folder_episodes(folder, rng)
    yield from contract_episodes(rng)


def fitted_judges(folders: Sequence[Folder]) -> Judges:
    """The second judge and the answer learn only from kinds that no earlier stage has seen."""
    seen, left_out = ([f for f in folders if f.is_left_out == side] for side in (False, True))
    ranker = kept("rerank-ranker", lambda: judges.fit_ranker(episodes_of(seen, 0)))
    first = kept(
        "rerank-first", lambda: judges.fit_first(judges.play(episodes_of(seen, 1), ranker))
    )
    read = partial(judges.play, episodes_of(left_out, 2), ranker, first, CrossEncoder())
    cells = kept("rerank-read", read)
    second = judges.fit_second(cells)
    home = kept("rerank-home", partial(judges.fit_home, folders, random.Random(0)))
    return Judges(ranker, first, second, judges.fit_answer(cells, second), home)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    export(tuned(), FOLDER / "model.onnx")
    folders = [folder for part in parts() for folder in load_folders(part)]
    write_weights(dict(arrays_of(fitted_judges(folders))), FOLDER)


if __name__ == "__main__":
    main()
