"""Tuning the cross-encoder on groups of labelled pairs. A stopped run goes on where it was."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from topicalign.review.cross_encoder import Pair, windows
from training.corpora import WORK
from training.rerank.network import Network

_PAIRS_A_STEP, _WARM_UP, _SAVE_EVERY = 32, 40, 100
_LONGEST = 150  # tokens. Longer pairs cost the most, and teach no more
_ASSENT_WEIGHT, _RANKING_WEIGHT = 1.5, 0.5


@dataclass(frozen=True)
class Labelled:
    """`answer` is yes, no, relevant or irrelevant."""

    pair: Pair
    answer: str


Group = Sequence[Labelled]  # pairs that rival each other, or differ by a detail


def tune(network: Network, name: str, groups: Sequence[Group], rates: tuple[float, float]) -> None:
    """One pass over `groups`, in their order. The rate falls from the first to the second."""
    batches, saved = _batches(groups), WORK / f"rerank-{name}.pt"
    tuned = [p for p in network.parameters() if p.requires_grad]
    optimiser, done = torch.optim.AdamW(tuned, betas=(0.9, 0.99), fused=True), 0
    if saved.exists():
        state = torch.load(saved)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    losses, began = [], time.monotonic()
    for step, batch in enumerate(batches[done:], done + 1):
        rate = np.interp(step, (0, len(batches)), rates) * min(step / _WARM_UP, 1)
        optimiser.param_groups[0]["lr"] = float(rate)
        relevance, assent, ranking = _losses(network, batch)
        optimiser.zero_grad()
        (relevance + _ASSENT_WEIGHT * assent + _RANKING_WEIGHT * ranking).backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1)
        optimiser.step()
        answered = np.mean([answer in ("yes", "no") for *_, answer in batch])
        losses.append((relevance.item(), assent.item(), answered))
        if step % _SAVE_EVERY == 0 or step == len(batches):
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"done": step}, saved.with_suffix(".part"))
            saved.with_suffix(".part").replace(saved)
            first, second, share = np.mean(losses[-_SAVE_EVERY:], axis=0)
            minutes = (time.monotonic() - began) / 60
            print(
                f"{name} {step}/{len(batches)}: relevance {first:.3f}, "
                f"assent {second / max(share, 1e-9):.3f}, {minutes:.1f} min",
                flush=True,
            )


def _batches(groups: Sequence[Group]) -> list[list[tuple]]:
    batches = [[]]
    for number, group in enumerate(groups):
        if len(batches[-1]) >= _PAIRS_A_STEP:
            batches.append([])
        for each in group:
            tokens, sides = windows(each.pair)[0]
            if len(tokens) <= _LONGEST:
                batches[-1].append((tokens, sides, number, each.answer))
    return [batch for batch in batches if batch]


def _losses(network: Network, batch: list[tuple]) -> tuple[torch.Tensor, ...]:
    """Log losses: is it evidence, is the answer yes, and does evidence beat its group's rest?"""
    tokens, sides, groups, answers = zip(*batch, strict=True)
    inputs = (torch.from_numpy(np.concatenate(each)) for each in (tokens, sides))
    relevance, assent = network.batch(*inputs, torch.tensor(list(map(len, tokens)))).T
    answers, groups = np.array(answers), torch.tensor(groups)
    right, yes, no = map(
        torch.from_numpy, (answers != "irrelevant", answers == "yes", answers == "no")
    )
    rivals = (groups[:, None] == groups) & right[:, None] & ~right
    margins = (relevance[:, None] - relevance)[rivals]
    return (
        functional.softplus(torch.where(right, -relevance, relevance)).mean(),
        functional.softplus(torch.cat([-assent[yes], assent[no]])).sum() / len(batch),
        functional.softplus(-margins).sum() / max(len(margins), 1),
    )
