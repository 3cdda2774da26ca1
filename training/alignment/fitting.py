"""Fitting a logistic regression or a perceptron to rows of named evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from topicalign.numeric.regression import Linear, Perceptron

BATCH, STEPS, RATE, DECAY = 512, 6000, 0.01, 0.3


@dataclass(frozen=True)
class Rows:
    """One case's evidence by name, the right answers, and each row's weight."""

    evidence: dict[str, np.ndarray]
    answers: np.ndarray
    weights: np.ndarray

    @classmethod
    def picked(cls, evidence: Iterable, where, answers: np.ndarray, weights) -> "Rows":
        named = dict(evidence)
        shape = next(iter(named.values())).shape
        chosen = {name: np.broadcast_to(values, shape)[where] for name, values in named.items()}
        return cls(chosen, answers, np.broadcast_to(weights, answers.shape))


def rounded(values):
    return np.vectorize(lambda value: float(f"{value:.4g}"))(np.asarray(values, float)).tolist()


def stacked(rows: Sequence[Rows]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    names = list(rows[0].evidence)
    evidence = np.vstack([np.column_stack([row.evidence[n] for n in names]) for row in rows])
    answers = np.concatenate([row.answers for row in rows])
    weights = np.concatenate([row.weights for row in rows])
    return names, evidence.astype(np.float32), answers, weights / weights.mean()


def fit_linear(rows: Sequence[Rows]) -> Linear:
    names, evidence, answers, weights = stacked(rows)
    scale = evidence.std(axis=0, dtype=float) + 1e-6
    fitted = LogisticRegression(solver="newton-cholesky")
    fitted.fit(evidence / scale, answers, sample_weight=weights)
    values = rounded([*(fitted.coef_[0] / scale), fitted.intercept_[0]])
    return Linear(dict(zip([*names, "bias"], values, strict=True)))


def fit_perceptron(rows: Sequence[Rows], hidden: int) -> Perceptron:
    names, evidence, answers, weights = stacked(rows)
    low, high = np.quantile(evidence, (0.0002, 0.9998), axis=0).astype(np.float32)
    evidence = np.clip(evidence, low, high)
    mean, scale = evidence.mean(axis=0, dtype=float), evidence.std(axis=0, dtype=float) + 1e-6
    inputs, targets = torch.tensor((evidence - mean) / scale).float(), torch.tensor(answers).float()
    torch.manual_seed(0)
    inner, outer = torch.nn.Linear(len(names), hidden), torch.nn.Linear(hidden, 1)
    network = torch.nn.Sequential(inner, torch.nn.ReLU(), outer)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    drawn = np.random.default_rng(0).choice(len(weights), (STEPS, BATCH), p=weights / weights.sum())
    for batch in torch.tensor(drawn):
        odds = network(inputs[batch])[:, 0]
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(odds, targets[batch]).backward()
        optimiser.step()
        schedule.step()
    matrix = inner.weight.detach().numpy() / scale
    columns = rounded([*matrix.T, inner.bias.detach().numpy() - matrix @ mean])
    return Perceptron(
        dict(zip([*names, "bias"], columns, strict=True)),
        dict(zip(names, rounded(np.column_stack([low, high])), strict=True)),
        rounded(outer.weight.detach()[0].numpy()),
        rounded(outer.bias.item()),
    )
