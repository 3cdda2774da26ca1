"""The router: a softmax regression over the experts and "none", fitted on unseen wordings."""

from collections.abc import Mapping

import numpy as np
import torch

from topicalign.review.encoding import encode
from topicalign.review.experts import routing_evidence
from topicalign.review.model import Model
from training.review.assembly import expert_topics
from training.review.episodes import worded
from training.review.syllabus import WORDINGS, Syllabus

_DRAWS = 12


def fit_router(models: Mapping[Syllabus, Model], rng: np.random.Generator) -> np.ndarray:
    trials = []
    for syllabus, model in models.items():
        topics, experts = list(WORDINGS) * _DRAWS, expert_topics(syllabus)
        listed = [worded(topic, syllabus, rng)[0] for topic in topics]
        names = encode([t.name for t in listed], "en", model).vectors
        descriptions = encode([t.description or t.name for t in listed], "en", model).vectors
        truth = [experts.index(topic) if topic in experts else len(experts) for topic in topics]
        evidence = routing_evidence(names, descriptions, model)
        trials.append((torch.from_numpy(evidence), torch.tensor(truth)))
    weights = torch.zeros(evidence.shape[-1], requires_grad=True)
    search = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> torch.Tensor:
        search.zero_grad()
        loss = weights.square().sum() / 100
        for cues, truth in trials:
            logits = torch.nn.functional.pad(cues @ weights, (0, 1))
            loss = loss + torch.nn.functional.cross_entropy(logits, truth, reduction="sum")
        loss.backward()
        return loss

    search.step(objective)
    return weights.detach().numpy()
