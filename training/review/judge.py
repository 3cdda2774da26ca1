"""The judge: a small network from a passage's cues to the chances of its three outcomes."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from topicalign.review.model import ABSENT, RIGHT, Network
from training.review.episodes import Episodes

BATCH, RATE, DECAY = 256, 0.01, 0.3
MEMBERS = 3


@dataclass(frozen=True)
class Schedule:
    hidden: int = 48
    steps: int = 5000


def fit_experts_judge(episodes: Episodes, chosen: np.ndarray, recall: float) -> Network:
    """Only one topic in four is left out of a fold, though half of a user's may be new."""
    source, marks, topic = episodes.tags.T[:3]
    is_new = (topic == "left out") & (source != "outlines")
    weights = np.where(is_new, 2.5, 1) * np.where(source == "nda excerpts", 0.5, 1)
    weights *= np.isin(np.arange(len(weights)), chosen)
    recalls = np.where(marks == "functions", recall, 1)
    return fit_judge(episodes.cues, episodes.outcomes, weights, Schedule(), recalls)


def fit_judge(
    cues: np.ndarray,
    outcomes: np.ndarray,
    weights: np.ndarray,
    schedule: Schedule,
    recalls: np.ndarray | float = 1.0,
) -> Network:
    """Several networks side by side, as one that gives the mean of their logits."""
    recalls = np.broadcast_to(recalls, len(cues)).astype(np.float32)
    members = [_fit_member(cues, outcomes, weights, schedule, recalls, s) for s in range(MEMBERS)]
    return Network(
        np.hstack([member.hidden for member in members]),
        np.concatenate([member.hidden_bias for member in members]),
        np.vstack([member.output for member in members]) / MEMBERS,
        np.mean([member.output_bias for member in members], axis=0),
    )


def _fit_member(
    cues: np.ndarray,
    outcomes: np.ndarray,
    weights: np.ndarray,
    plan: Schedule,
    recalls: np.ndarray,
    seed: int,
) -> Network:
    """Fit by log loss, which also calibrates the chances.

    Labelling functions find a topic in only a share of the documents that have it, their recall.
    Their cells' loss is corrected for that (Patrini et al. 2017), or the judge would miss as many.
    """
    torch.manual_seed(seed)
    sample = cues[np.flatnonzero(weights)[::10]].astype(np.float32)
    mean, spread = sample.mean((0, 1)), sample.std((0, 1)) + 0.03
    hidden, output = torch.nn.Linear(len(mean), plan.hidden), torch.nn.Linear(plan.hidden, 3)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=plan.steps)
    shape = plan.steps, BATCH
    batches = np.random.default_rng(seed).choice(len(cues), shape, p=weights / weights.sum())
    for batch in batches:
        inputs = (
            torch.from_numpy(cues[batch]).float() - torch.from_numpy(mean)
        ) / torch.from_numpy(spread)
        recall = torch.from_numpy(recalls[batch])[:, None, None]
        chances = output(hidden(inputs).tanh()).softmax(-1)
        logs = (chances * recall + (1 - recall) * torch.eye(3)[ABSENT] + 1e-9).log()
        truth = torch.from_numpy(outcomes[batch])
        losses = functional.nll_loss(logs.transpose(1, 2), truth, reduction="none")
        # A cell shows only its likeliest passage, so that one's chances matter most.
        shown = logs[..., RIGHT].detach().argmax(1, keepdim=True)
        optimiser.zero_grad()
        (losses.mean() + losses.gather(1, shown).mean() / 2).backward()
        optimiser.step()
        schedule.step()
    first, first_bias, last, last_bias = (
        p.detach().numpy() for p in (*hidden.parameters(), *output.parameters())
    )
    scaled = first.T / spread[:, None]
    return Network(scaled, first_bias - mean @ scaled, last.T.copy(), last_bias)


def decided(judge: Network, cues: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """For each cell: whether it is present, called covered and right, and its confidence."""
    chances = judge.chances(cues.astype(np.float32))
    cells, shown = np.arange(len(cues)), chances[..., RIGHT].argmax(1)
    best, truth = chances[cells, shown], outcomes[cells, shown]
    covered = best[:, RIGHT] > best[:, ABSENT]
    right = truth == np.where(covered, RIGHT, ABSENT)
    return np.stack([truth != ABSENT, covered, right, best[:, [RIGHT, ABSENT]].max(1)], 1)
