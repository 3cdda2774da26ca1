"""The cross-encoder, and all that stands around it. Usage: python -m training.rerank

Each stage is kept in the training cache, so a run that was stopped goes on where it was.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from topicalign.numeric.weights import write_weights
from topicalign.review.cross_encoder import CrossEncoder
from topicalign.review.pieces import FOLDER, PieceVectors
from topicalign.review.rerank import Judges
from training.corpora import WORK, kept
from training.rerank import judges
from training.rerank.answers import answer_groups, contrast_groups, contrast_retrievals
from training.rerank.episodes import Episode, contract_episodes, folder_episodes, short_episodes
from training.rerank.folders import Folder, load_folders, parts, whole_folders
from training.rerank.network import START, Network, export
from training.rerank.pairs import folder_groups, with_fewer_headings
from training.rerank.piece_vectors import Retrieval, distilled, tune_pieces
from training.rerank.public import public_groups, unseen_questions
from training.rerank.rows import labelled_rows, row_episodes, stranger_episodes
from training.rerank.tuning import Group, Labelled, tune
from training.review.storing import arrays_of

_REVISED = 0.3  # the share of the topics that the stage of answers sees again


def tuned(folders: Sequence[Folder]) -> Network:
    torch.manual_seed(0)
    network = Network()
    tune(network, "public", public_groups(random.Random(0)), (1e-4, 6e-5))
    for seed, part in enumerate(parts()):
        groups = folder_groups(load_folders(part), random.Random(seed))
        tune(network, part.stem, groups, (1e-4, 8e-5))
    tune(network, "answers", answering_groups(folders, random.Random(0)), (1.3e-4, 0))
    tune(network, "situations", situation_groups(folders, random.Random(1)), (7e-5, 0))
    return network


def answering_groups(folders: Sequence[Folder], rng: random.Random) -> list[Group]:
    """Yes and no are the hardest to learn, so this stage is mostly theirs."""
    groups = [*answer_groups("answers")]
    for group in folder_groups(folders, rng):
        if answered := [each for each in group if each.answer in ("yes", "no")]:
            groups.append(group[: len(answered) + 1])
        elif rng.random() < _REVISED:
            groups.append(group)
    groups = [with_fewer_headings(group, rng) for group in groups]
    groups += [*contrast_groups(rng)]
    rng.shuffle(groups)
    # A first pass over the contrasts comes early, so that the harder pairs can build on it.
    early = [*contrast_groups(rng), *groups[: len(groups) // 5]]
    rng.shuffle(early)
    return early + groups[len(groups) // 5 :]


def situation_groups(folders: Sequence[Folder], rng: random.Random) -> list[Group]:
    """Long questions, each with a passage that is no answer, mixed with earlier work."""
    groups = [with_fewer_headings(group, rng) for group in answer_groups("situations")]
    for at, group in enumerate(groups):
        other = groups[at - rng.randint(5, 15)][0].pair
        group.append(Labelled(replace(other, query=group[0].pair.query), "irrelevant"))
    groups += rng.sample(folder_groups(folders, rng), len(groups) * 2 // 3)
    rng.shuffle(groups)
    return groups


def pieces_for(folders: Sequence[Folder]) -> PieceVectors:
    tasks = [*map(Retrieval.of, folders), *contrast_retrievals()]
    return tune_pieces(kept("rerank-distilled", distilled), tasks, random.Random(0))


def episodes_of(folders: Sequence[Folder], pieces: PieceVectors, seed: int) -> Iterator[Episode]:
    rng = random.Random(seed)
    for folder in folders:
        yield from folder_episodes(folder, pieces, rng)
        yield from short_episodes(folder, pieces, rng)
    yield from contract_episodes(pieces, rng)


def out_of_fold(folders: Sequence[Folder], seed: int) -> Iterator[Episode]:
    """Each half is reviewed with vectors that were tuned on the other, lest they be overtrusted."""
    for half in (0, 1):
        pieces = kept(f"rerank-pieces-{half}", partial(pieces_for, folders[1 - half :: 2]))
        yield from episodes_of(folders[half::2], pieces, 2 * seed + half)


def _people_s_questions() -> tuple:
    questions = unseen_questions(random.Random(0), public_groups(random.Random(0)))
    return judges.score_questions(questions, CrossEncoder())


def whole_episodes(others: Sequence[Folder], pieces: PieceVectors) -> Iterator[Episode]:
    """Whole documents, asked about listed topics and about the rows that `align` found."""
    for seed, (folder, rows) in enumerate(zip(whole_folders(), labelled_rows(), strict=True)):
        rng = random.Random(seed)
        yield from folder_episodes(folder, pieces, rng)
        yield from row_episodes(folder, rows, pieces)
        yield from stranger_episodes(folder, rows, others, pieces, rng)


def quick_episodes(others: Sequence[Folder], pieces: PieceVectors) -> Iterator[Episode]:
    for seed, (folder, rows) in enumerate(zip(whole_folders(), labelled_rows(), strict=True)):
        yield from row_episodes(folder, rows, pieces, is_quick=True)
        yield from stranger_episodes(folder, rows, others, pieces, random.Random(seed), True)


def fitted(folders: Sequence[Folder]) -> tuple[PieceVectors, Judges]:
    """The second judge and the answer learn only from documents that nothing was tuned on."""
    seen, left_out = ([f for f in folders if f.is_left_out == side] for side in (False, True))
    pieces = kept("rerank-pieces", partial(pieces_for, seen))
    home = kept("rerank-home", partial(judges.fit_home, folders, random.Random(0)))
    ranker = kept("rerank-ranker", lambda: judges.fit_ranker(out_of_fold(seen, 0)))
    episodes = chain(out_of_fold(seen, 1), whole_episodes(folders, pieces))
    first = kept("rerank-first", lambda: judges.fit_weighted(judges.play(episodes, ranker)))
    unseen = chain(episodes_of(left_out, pieces, 4), whole_episodes(folders, pieces))
    cells = kept("rerank-read", lambda: judges.play(unseen, ranker, first, CrossEncoder()))
    second = judges.fit_weighted(cells)
    answer = judges.fit_answer(cells, second, kept("rerank-people", _people_s_questions))
    quick = judges.fit_quick(judges.play(quick_episodes(folders, pieces), ranker))
    return pieces, Judges(ranker, first, second, quick, answer, home)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    tokenizer = json.loads(Path(hf_hub_download(START, "tokenizer.json")).read_bytes())
    (FOLDER / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")))
    folders = [folder for part in parts() for folder in load_folders(part)]
    export(tuned(folders), FOLDER / "model.onnx")
    pieces, weighing = fitted(folders)
    write_weights(dict([*arrays_of(pieces, "pieces"), *arrays_of(weighing, "judges")]), FOLDER)


if __name__ == "__main__":
    main()
