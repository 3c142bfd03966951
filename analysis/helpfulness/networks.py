"""The paper's three neural networks (its section 5.2), in PyTorch."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler, normalize
from torch import Tensor, nn

from analysis.helpfulness.features import SIMILARITIES, TRAVEL_TYPES
from analysis.helpfulness.preprocessing import preprocessed
from analysis.text.cleaning import Kind
from analysis.text.corpus import PARTS, Corpus

_MOST_EPOCHS = 80
_PATIENCE = 8
_BATCH = 32


class Network(nn.Module):
    """A branch for the text, the numbers or both, and a head that gives the log-odds of helpful."""

    def __init__(self, head: nn.Module, **branches: nn.Module) -> None:
        super().__init__()
        self.branches = nn.ModuleDict(branches)
        self.head = head

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        outputs = [branch(inputs[name]) for name, branch in self.branches.items()]
        return self.head(torch.cat(outputs, dim=1))[:, 0]


Architecture = Callable[[int, int], Network]
"""Makes a network for a dictionary of so many words, and so many numbers."""


def text_network(words: int, numbers: int) -> Network:
    text = nn.Sequential(_pooled_embedding(words, 16), _dense(16, 16, 0.5))
    return Network(nn.Linear(16, 1), text=text)


def numeric_network(words: int, numbers: int) -> Network:
    numeric = nn.Sequential(_dense(numbers, numbers), _dense(numbers, 32))
    return Network(nn.Linear(32, 1), numeric=numeric)


def combined_network(words: int, numbers: int) -> Network:
    """The paper's Figure 4."""
    return Network(
        nn.Sequential(
            _dense(64, 64, 0.25), _dense(64, 64, 0.5), _dense(64, 16, 0.5), nn.Linear(16, 1)
        ),
        text=nn.Sequential(_pooled_embedding(words, 128), nn.Dropout(0.25), _dense(128, 48, 0.5)),
        numeric=nn.Sequential(_dense(numbers, 16, 0.5), _dense(16, 16, 0.5)),
    )


def word_counts(corpus: Corpus, parts: tuple[str, ...] = PARTS) -> sparse.csr_array:
    """Of shape (reviews, words), without stop words, numbers, symbols or punctuation."""
    tokens = preprocessed(corpus).tokens
    vocabulary = tokens.vocabulary
    reviews, part = np.divmod(tokens.text_numbers(), len(PARTS))
    kept = (vocabulary.is_term & (vocabulary.kinds == Kind.WORD))[tokens.ids]
    kept &= np.isin(PARTS, parts)[part]
    cells = reviews[kept], tokens.ids[kept]
    return sparse.csr_array((np.ones(kept.sum()), cells), (len(corpus), len(vocabulary.words)))


def numeric_inputs(features: pd.DataFrame) -> np.ndarray:
    """Travel type and rating, one-hot, then Guiraud's R and the aspect similarities."""
    travel = np.eye(len(TRAVEL_TYPES) + 1)[features["travel_type"].to_numpy(int)]
    rating = np.eye(5)[features["rating"].round().clip(1, 5).to_numpy(int) - 1]
    return np.column_stack([travel, rating, features[["guiraud", *SIMILARITIES]]])


def fit_and_predict(
    architecture: Architecture,
    counts: sparse.csr_array,
    numbers: np.ndarray,
    labels: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    dictionary_size: int = 500,
) -> np.ndarray:
    """Train on the rows `train`, a fifth of which say when to stop, and label the rows `test`."""
    dictionary = np.argsort(-counts[train].sum(axis=0), kind="stable")[:dictionary_size]
    arrays = {
        "text": normalize(counts[:, dictionary].toarray(), "l1"),
        "numeric": StandardScaler().fit(numbers[train]).transform(numbers),
    }
    inputs = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    targets = torch.tensor(labels, dtype=torch.float32)
    fitting, validation = train_test_split(
        train, test_size=0.2, stratify=labels[train], random_state=0
    )
    torch.manual_seed(0)
    # Layers this small only lose time to threads.
    torch.set_num_threads(1)
    network = architecture(len(dictionary), numbers.shape[1])

    def log_odds(rows: np.ndarray) -> Tensor:
        return network({name: inputs[name][rows] for name in network.branches})

    def loss(rows: np.ndarray) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(log_odds(rows), targets[rows])

    optimiser = torch.optim.Adam(network.parameters(), lr=0.003, fused=True)
    random = np.random.default_rng(0)
    least_loss, best_epoch, best = np.inf, 0, network.state_dict()
    for epoch in range(_MOST_EPOCHS):
        network.train()
        for batch in np.array_split(random.permutation(fitting), 1 + len(fitting) // _BATCH):
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()
        network.eval()
        if (held_out_loss := loss(validation).item()) < least_loss:
            least_loss, best_epoch, best = held_out_loss, epoch, deepcopy(network.state_dict())
        if epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best)
    return (log_odds(test) > 0).numpy().astype(int)


def _pooled_embedding(words: int, units: int) -> nn.Module:
    """An embedding layer and global average pooling, given each word's share of the text."""
    return nn.Linear(words, units, bias=False)


def _dense(inputs: int, units: int, dropout: float = 0.0) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, units), nn.ReLU(), nn.Dropout(dropout))
