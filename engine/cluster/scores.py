"""How well groups agree with known classes. Both are numbered from 0."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.special import xlogy

from docgrove.engine.features.centroids import membership


def contingency(classes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Groups by classes."""
    return (membership(groups) @ membership(classes).T).toarray().astype(np.float64)


def entropy(table: np.ndarray) -> float:
    """Of the classes within a group, on average: 0 if all are pure, 1 if all are evenly mixed."""
    sizes = table.sum(axis=1, keepdims=True)
    mixed = -xlogy(table, table / np.maximum(sizes, 1)).sum() / table.sum()
    return abs(float(mixed / np.log(max(table.shape[1], 2))))


def accuracy(table: np.ndarray) -> float:
    """Under the best one-to-one match of groups to classes."""
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def f_score(classes: np.ndarray, nodes: Iterable[np.ndarray]) -> float:
    """Each class's best F over the rows of any node, by class size (Larsen and Aone 1999)."""
    sizes = np.bincount(classes)
    best = np.zeros(len(sizes))
    for rows in nodes:
        shared = np.bincount(classes[rows], minlength=len(sizes))
        best = np.maximum(best, 2 * shared / np.maximum(sizes + len(rows), 1))
    return float(best @ sizes / len(classes))


def overall_similarity(unit_rows: csr_array, groups: np.ndarray) -> float:
    """The mean cosine within a group, by group size (Steinbach et al. 2000)."""
    squares = (membership(groups) @ unit_rows).power(2).sum(axis=1)
    return float((squares / np.maximum(np.bincount(groups), 1)).sum() / len(groups))
