"""AdamW, without `torch.optim.Optimizer`: making one imports torch's compiler, which takes seconds."""

import torch
from torch import nn
from torch.optim.adamw import adamw


class Optimizer:
    def __init__(self, network: nn.Module, weight_decay: float) -> None:
        self._weight_decay = weight_decay
        self._weights: list[torch.Tensor] = list(network.parameters())
        self._means = [torch.zeros_like(weight) for weight in self._weights]
        self._squares = [torch.zeros_like(weight) for weight in self._weights]
        self._steps = [weight.new_zeros(()) for weight in self._weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Apply the gradients, and clear them."""
        gradients = [
            torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in self._weights
        ]
        adamw(
            self._weights, gradients, self._means, self._squares, [], self._steps, fused=True, amsgrad=False,
            beta1=0.9, beta2=0.95, lr=rate, weight_decay=self._weight_decay, eps=1e-8, maximize=False,
        )  # fmt: skip
        for weight in self._weights:
            weight.grad = None
