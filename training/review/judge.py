"""The judge: a small network from a passage's cues to the chances of its three outcomes."""

import numpy as np
import torch
from torch.nn import functional

from topicalign.review.model import Network
from topicalign.review.scoring import ABSENT, RIGHT
from training.review.episodes import Episodes

HIDDEN, STEPS, BATCH, RATE, DECAY = 48, 5000, 256, 0.01, 0.3
MEMBERS = 3


def _cell_weights(tags: np.ndarray) -> np.ndarray:
    """Only one topic in four is left out of a fold, though half of a user's may be new."""
    is_new = (tags[:, 2] == "left out") & (tags[:, 0] != "outlines")
    return np.where(is_new, 2.5, 1) * np.where(tags[:, 0] == "nda excerpts", 0.5, 1)


def fit_judge(episodes: Episodes, chosen: np.ndarray, recall: float) -> Network:
    """Several networks side by side, as one that gives the mean of their logits."""
    members = [_fit_member(episodes, chosen, recall, seed) for seed in range(MEMBERS)]
    return Network(
        np.hstack([member.hidden for member in members]),
        np.concatenate([member.hidden_bias for member in members]),
        np.vstack([member.output for member in members]) / MEMBERS,
        np.mean([member.output_bias for member in members], axis=0),
    )


def _fit_member(episodes: Episodes, chosen: np.ndarray, recall: float, seed: int) -> Network:
    """Fit on the `chosen` cells by log loss, which also calibrates the chances.

    Labelling functions find a topic in only a share of the documents that have it, their `recall`.
    Their cells' loss is corrected for that (Patrini et al. 2017), or the judge would miss as many.
    """
    missed = torch.eye(3) * recall
    missed[:, ABSENT] += 1 - recall
    by_functions = torch.from_numpy(episodes.tags[:, 1] == "functions")[:, None, None]
    torch.manual_seed(seed)
    sample = episodes.cues[chosen[::10]].astype(np.float32)
    mean, spread = sample.mean((0, 1)), sample.std((0, 1)) + 0.03
    hidden, output = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 3)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS)
    weights = _cell_weights(episodes.tags[chosen])
    batches = np.random.default_rng(seed).choice(chosen, (STEPS, BATCH), p=weights / weights.sum())
    for batch in batches:
        inputs = (
            torch.from_numpy(episodes.cues[batch]).float() - torch.from_numpy(mean)
        ) / torch.from_numpy(spread)
        logs = output(hidden(inputs).tanh()).log_softmax(-1)
        logs = torch.where(by_functions[batch], (logs.exp() @ missed + 1e-9).log(), logs)
        truth = torch.from_numpy(episodes.outcomes[batch])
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


def decided(judge: Network, episodes: Episodes, chosen: np.ndarray) -> np.ndarray:
    """For each chosen cell: whether it is present, called covered and right, and its confidence."""
    chances = judge.chances(episodes.cues[chosen].astype(np.float32))
    cells, shown = np.arange(len(chosen)), chances[..., RIGHT].argmax(1)
    best, truth = chances[cells, shown], episodes.outcomes[chosen][cells, shown]
    covered = best[:, RIGHT] > best[:, ABSENT]
    right = truth == np.where(covered, RIGHT, ABSENT)
    return np.stack([truth != ABSENT, covered, right, best[:, [RIGHT, ABSENT]].max(1)], 1)
