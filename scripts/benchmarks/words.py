"""The words of a small question about the least weight, by trying every vector."""

import math

import numpy as np


def written_out(rows, length):
    matrix = np.zeros((len(rows), length), np.uint8)
    for bits, row in zip(matrix, rows, strict=True):
        ones = [j for j, bit in enumerate(row) if bit == "1"] if isinstance(row, str) else row
        bits[list(ones)] = 1
    return matrix


def span(rows, length):
    """Each vector of the row space, as an integer."""
    vectors = np.zeros(1, np.int64)
    for row in written_out(rows, length) @ 2 ** np.arange(length):
        vectors = np.union1d(vectors, vectors ^ row)
    return vectors


def products(rows, length, vectors):
    masks = written_out(rows, length) @ 2 ** np.arange(length)
    return np.bitwise_count(vectors[:, None] & masks) % 2


def weights(question):
    """The weight of every word."""
    length = question.length
    if question.generator:
        vectors = span(question.rows, length) ^ int((question.coset or "0")[::-1], 2)
    else:
        vectors, syndrome = np.arange(2**length), list(map(int, question.syndrome or "0"))
        vectors = vectors[(products(question.rows, length, vectors) == syndrome).all(axis=1)]
    if question.outside is not None:
        vectors = np.setdiff1d(vectors, span(question.outside, length))
    elif question.observables is not None:
        vectors = vectors[products(question.observables, length, vectors).any(axis=1)]
    elif question.syndrome is None and question.coset is None:
        vectors = vectors[vectors > 0]
    return np.bitwise_count(vectors).tolist()


def least_weight(question):
    return min(weights(question), default=math.inf)


def lightest_count(question):
    found = weights(question)
    return found.count(min(found)) if found else None
