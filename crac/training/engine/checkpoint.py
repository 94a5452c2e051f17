"""The state of an unfinished stage, in one file that is replaced whole."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from crac.errors import InputError
from crac.files import atomic_path
from crac.model.tensor_files import read_tensors, write_tensors
from crac.training.engine.history import LossHistory

FORMAT = 1


@dataclass
class TrainerState:
    parameters: dict[str, nn.Parameter]
    optimizer: torch.optim.Optimizer
    scaler: torch.amp.GradScaler
    step: int = 0
    history: LossHistory = field(default_factory=LossHistory)
    scores: list[float] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        tensors: dict[str, Tensor] = {f"best/{name}": value for name, value in self.best.items()}
        for name, parameter in self.parameters.items():
            tensors[f"weight/{name}"] = parameter
            for key, moment in self.optimizer.state.get(parameter, {}).items():
                tensors[f"{key}/{name}"] = moment
        values = {
            "format": FORMAT,
            "step": self.step,
            "ledger": self.history.rows(),  # the key of format 1
            "scores": self.scores,
            "scaler": self.scaler.state_dict() or None,
        }
        tensors["values"] = torch.frombuffer(
            bytearray(json.dumps(values), "ascii"), dtype=torch.uint8
        )
        with atomic_path(path) as draft:
            write_tensors(draft, tensors)

    def restore(self, path: Path) -> None:
        tensors = read_tensors(path)
        values = json.loads(tensors.pop("values").numpy().tobytes())
        if values["format"] != FORMAT:
            raise InputError(path, None, f"has format {values['format']}, not {FORMAT}")
        self.step, self.scores = values["step"], values["scores"]
        self.history = LossHistory(values["ledger"])
        if values["scaler"]:
            self.scaler.load_state_dict(values["scaler"])
        for key, tensor in tensors.items():
            kind, _, name = key.partition("/")
            parameter = self.parameters[name]
            if kind == "best":
                self.best[name] = tensor
            elif kind == "weight":
                parameter.data.copy_(tensor)
            else:
                self.optimizer.state[parameter][kind] = tensor.to(parameter.device, copy=True)
