"""Three enumerations, each of which meets a vector of weight at most `heaviest` if there is one.

A table holds packed vectors, one 64-bit limb per row and one vector per column. Costs are in about
nanoseconds. docs/rules/null-weight.md has the proofs.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, islice, product
from math import comb
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.bits import Bits
from anova_verify.model.errors import Rejected, within

T = TypeVar("T")
Table = NDArray[np.uint64]

BLOCK = 2**16  # The words that one numpy call handles: they stay in the second-level cache.
MAX_TABLE = 2**23
MAX_CLUSTER = 64
PIECE = 3 * 10**7


class LighterVector(Rejected):
    """An enumeration met a vector that refutes the stated bound."""

    def __init__(self, support: Iterable[int]) -> None:
        self.support = sorted(map(int, support))
        super().__init__(self.support)

    def __str__(self) -> str:
        return f"a vector of weight {len(self.support)} exists, on the columns {self.support[:40]}"


def table_of(rows: Bits) -> Table:
    packed = np.zeros((len(rows), 8 * max(1, -(-rows.shape[1] // 64))), np.uint8)
    packed[:, : -(-rows.shape[1] // 8)] = np.packbits(rows, 1, "little")
    return np.ascontiguousarray(packed.view("<u8").T)


def sums(table: Table, size: int) -> Table:
    """All sums of `size` of the vectors. For every m, the sums of the first m come first."""
    if size < 2:
        return table if size else np.zeros((len(table), 1), np.uint64)
    within("words in a table of sums", len(table) * comb(table.shape[1], size), MAX_TABLE)
    shorter = sums(table[:, :-1], size - 1)
    parts = [shorter[:, : comb(m, size - 1)] ^ new[:, None] for m, new in enumerate(table.T)]
    return np.concatenate(parts, axis=1)


def subset(place: int, size: int) -> list[int]:
    """The vectors that make up the sum at this place in the table of that size."""
    members = []
    for left in range(size, 0, -1):
        last = left - 1
        while comb(last + 1, left) <= place:
            last += 1
        members.append(last)
        place -= comb(last, left)
    return members


def buckets(keys: NDArray[np.integer], count: int) -> Indices:
    """Column v lists the places of the key v in ascending order, padded with len(keys)."""
    sizes = np.bincount(keys, minlength=count)
    within("slots in a table of sums", int(sizes.max()) * count, 4 * MAX_TABLE)
    slots = np.full((count, sizes.max()), len(keys))
    slots[np.arange(sizes.max()) < sizes[:, None]] = np.argsort(keys, kind="stable")
    return np.ascontiguousarray(slots.T)


def share(
    session: Session, scan: Callable[[T], int], items: Sequence[T], total: int, cost: int
) -> None:
    """Scan every item, in as many jobs as the cost repays. The cases scanned must make `total`."""
    jobs = min(len(items), 1 + cost // PIECE)
    done = session.map(lambda job: sum(map(scan, items[job::jobs])), range(jobs), threads=True)
    if sum(done) != total:
        raise Rejected(f"the enumeration covered {sum(done):,} of {total:,} cases")


def level_shape(k: int, r: int, size: int, heaviest: int) -> tuple[int, int, int, int]:
    """How `scan_level` splits its work: rows below and above the middle, window bits, and cost."""
    limbs, windows, total = r // 64 + 1, heaviest - size + 1, comb(k, size)
    if size == 1 or total * limbs <= BLOCK:
        return size, 0, 0, 10_000 * limbs + 5_000 * k * (size - 1) + 3 * total * limbs
    fits = next(h for h in range(1, size + 1) if h == size or comb(k, h + 1) * limbs > MAX_TABLE)
    below, above = min(fits, (size - 1) // 2), min(fits, size // 2)
    lists = limbs * (comb(k, size - above) + comb(k, size - below))
    fixed = 25_000 * comb(k - below - above, size - below - above) + 3 * lists
    costs = [fixed + total * (1 + 3 * (windows - 1) // 64) * 2 // 3]
    for bits in range(1, min(min(r, 64) // windows, 12) + 1):
        padding = 2 + (8 << bits) // comb(k // 2, below)
        costs.append(windows * (fixed * padding * 3 // 4 + (total * padding >> bits)))
    return below, above, costs.index(min(costs)), min(costs)


def scan_level(session: Session, code: Code, size: int, heaviest: int) -> None:
    """Try the vectors of weight `size` on the information set, as below + middle + above.

    A light one has at most `slack` ones on the rest, so it is zero on one of slack + 1 disjoint
    windows. For each window, only the pairs of sums that cancel on it need comparing.
    """
    (k, r), slack, rows = code.parity.shape, heaviest - size, table_of(code.parity)
    below, above, bits, cost = level_shape(k, r, size, heaviest)
    if bits * (slack + 1) > 64 or (below + above >= size if above else below != size):
        raise Rejected(f"the sums of {size} rows cannot be split as {below, above, bits}")
    lows = sums(rows[:, : k - size + below], below)
    highs = sums(rows[:, ::-1][:, : k - size + above], above)
    if above == 0:
        weights = np.bitwise_count(lows).sum(axis=0)
        if weights.min() <= slack:
            raise LighterVector(code.support(subset(int(weights.argmin()), size)))
        return

    def keys(table: Table, window: int) -> NDArray[np.uint16]:
        return np.asarray(table[0] >> window * bits & 2**bits - 1, np.uint16)

    for table, window in product((lows, highs), range(slack + 1 if bits else 0)):
        if np.bincount(keys(table, window)).max() > 8 + (3 * table.shape[1] >> bits):
            bits = 0  # Buckets this uneven cost more than they save.
    windows = slack + 1 if bits else 1
    parts = min(k, 1 + cost // (windows * PIECE))

    def scan(piece: tuple[int, int]) -> int:
        window, part = piece
        low_slots, high_slots = (buckets(keys(table, window), 2**bits) for table in (lows, highs))
        low_starts, high_starts = low_slots.min(axis=1), high_slots.min(axis=1)
        middles = combinations(range(below, k - above), size - below - above)
        done = 0
        for middle in islice(middles, part, None, parts):
            centre = np.bitwise_xor.reduce(rows[:, middle], axis=1, keepdims=True)
            partners = np.arange(2**bits) ^ keys(centre, window)
            low_count, high_count = comb(middle[0], below), comb(k - 1 - middle[-1], above)
            low = low_slots[: low_starts.searchsorted(low_count)].take(partners, axis=1)
            high = high_slots[: high_starts.searchsorted(high_count)]
            # Padding becomes place 0, so that every pair is a sum of `size` distinct rows.
            low, high = low * (low < low_count), high * (high < high_count)
            left, right = lows.take(low, axis=1) ^ centre[:, None], highs.take(high, axis=1)
            if pair := _light_pair(session, left, right, slack, f"sums of {size} rows"):
                i, j, key = pair
                top = [k - 1 - row for row in subset(high[j, key], above)]
                raise LighterVector(code.support([*subset(low[i, key], below), *middle, *top]))
            done += low_count * high_count
        return done

    share(session, scan, list(product(range(windows), range(parts))), windows * comb(k, size), cost)


def _light_pair(
    session: Session, left: Table, right: Table, slack: int, note: str
) -> tuple[int, int, int] | None:
    """Some (i, j, key) at which left[:, i, key] + right[:, j, key] has at most `slack` ones."""
    (limbs, height, count), width = left.shape, right.shape[1]
    across = min(width, BLOCK // count)
    down = BLOCK // (count * across)
    with np.errstate():  # On exit this restores the buffer size.
        np.setbufsize(128)  # With a larger one numpy copies the operands that it broadcasts.
        for i in range(0, height, down):
            session.tick(note)
            for j in range(0, width, across):
                weights = np.min_scalar_type(64 * limbs).type(0)
                for a, b in zip(left[:, i : i + down], right[:, j : j + across], strict=True):
                    weights = weights + np.bitwise_count(a[:, None] ^ b)
                    if weights.min() > slack:
                        break
                else:
                    a, b, key = np.unravel_index(weights.argmin(), weights.shape)
                    return i + int(a), j + int(b), int(key)
    return None


def collision_cost(length: int, r: int, heaviest: int) -> int:
    half = (heaviest + 1) // 2
    each = 8 if heaviest % 2 else 14
    return r * (3_000 + 4 * length) + 5_000 * length * (half > 2) + each * comb(length, half)


def scan_collisions(session: Session, code: Code, heaviest: int) -> None:
    """Look for two sets of columns, of at most `heaviest` together, with equal syndromes."""
    k, r = code.parity.shape
    # A linear hash keeps equal syndromes equal. Limb 0 picks the slice and limb 1 is compared.
    units = np.frombuffer(Random(0).randbytes(16 * r), "<u8").reshape(2, r)
    columns = np.zeros((2, k + r), np.uint64)
    columns[:, code.rest] = units
    for unit, check in zip(units.T, code.parity.T, strict=True):
        session.tick("hashing the columns")
        columns[:, code.information[check == 1]] ^= unit[:, None]
    for size in range(1, min(k + r, (heaviest + 1) // 2) + 1):
        _scan_sums(session, columns, size, 2 * size <= heaviest)


def _scan_sums(session: Session, columns: Table, size: int, each_other: bool) -> None:
    """Compare the sums of `size` columns with the sums of one fewer, and with `each_other`."""
    length, shorter = columns.shape[1], sums(columns, size - 1)
    total = shorter.shape[1]
    wanted = min(1 + comb(length, size) // (BLOCK // 8 + 8 * length), total, 2**16)
    count = 2 ** (wanted.bit_length() - 1)  # Slices, numbered by the low bits of limb 0.
    homes, offsets = (shorter[0] % count).astype(np.uint16), (columns[0] % count).astype(np.intp)
    order = np.argsort(homes, kind="stable")
    values, ranks = shorter[1, order], homes[order] * np.intp(total) + order
    edges = ranks.searchsorted(np.arange(count + 1) * total)
    before = np.array([comb(last, size - 1) for last in range(length)])

    def scan(home: int) -> int:
        """A sum in this slice is its last column, plus an earlier sum from the matching slice."""
        session.tick(f"sums of {size} columns")
        starts = edges[offsets ^ home]
        counts = ranks.searchsorted((offsets ^ home) * total + before) - starts
        ends = counts.cumsum()
        within("words in a table of sums", int(ends[-1]), MAX_TABLE)
        places = np.arange(ends[-1]) + (starts - ends + counts).repeat(counts)
        long = values.take(places) ^ columns[1].repeat(counts)
        short = values[edges[home] : edges[home + 1]]
        for twice in _repeated(short, long, each_other)[:1]:
            firsts = order[edges[home] + np.flatnonzero(short == twice)]
            sets = [subset(place, size - 1) for place in firsts]
            for i in np.flatnonzero(long == twice)[:2]:
                sets.append([int((ends <= i).sum()), *subset(order[places[i]], size - 1)])
            raise LighterVector(set(sets[0]) ^ set(sets[1]))
        return len(long)

    share(session, scan, range(count), comb(length, size), 15 * comb(length, size))


def _repeated(short: Table, long: Table, each_other: bool) -> Table:
    """The keys that are in both lists, and with `each_other` those that are twice in `long`.

    Equal keys share their top bits, so only the few that share a slot with another are sorted.
    """
    keys = np.concatenate([short, long])
    slots, places = (keys >> 46).view(np.int64), np.arange(len(keys), dtype=np.int32)
    owners = np.empty(2**18, np.int32)
    owners[slots] = places
    owners[slots.compress(owners.take(slots) != places) if each_other else slots[: len(short)]] = -1
    keys = np.sort(keys.compress(owners.take(slots) < 0))
    twice: Table = keys[1:][keys[1:] == keys[:-1]]
    return twice if each_other or not len(twice) else twice[np.isin(twice, short)]


class Clusters:
    """Sets of columns that start at the first of an orbit and grow along a check that they fail."""

    def __init__(self, checks: Bits, orbits: Indices, heaviest: int) -> None:
        within("columns in a cluster", heaviest, MAX_CLUSTER)
        sizes = checks.sum(axis=1, dtype=np.intp)
        within("slots in the lists of checks", len(sizes) * int(sizes.max(initial=0)), MAX_TABLE)
        self.members = np.full((len(checks), sizes.max(initial=0)), len(orbits))
        self.members[np.arange(self.members.shape[1]) < sizes[:, None]] = checks.nonzero()[1]
        self.orbits = np.append(orbits, -1)[self.members]
        self.starts = np.unique(orbits)
        self.columns, self.heaviest = table_of(checks.T), heaviest
        self.most = int(checks.sum(axis=0).max())

    def grow(self, chosen: Indices, syndromes: Table) -> tuple[Indices, Table]:
        """Every set with one more column that can still be completed. A set is a column."""
        for done in np.flatnonzero(~syndromes.any(axis=0))[:1]:
            raise LighterVector(chosen[:, done])
        limb = (syndromes != 0).argmax(axis=0)
        word = syndromes[limb, np.arange(len(limb))]
        check = 64 * limb + np.bitwise_count(~word & (word - 1))
        parent, slot = (self.orbits[check] >= chosen[0, :, None]).nonzero()
        new = self.members[check[parent], slot]
        syndromes = syndromes.take(parent, axis=1) ^ self.columns.take(new, axis=1)
        failed = np.bitwise_count(syndromes).sum(axis=0, dtype=np.int32)
        keep = np.flatnonzero(failed <= self.most * (self.heaviest - len(chosen) - 1))
        chosen, new = chosen.take(parent[keep], axis=1), new[keep]
        fresh = (chosen != new).all(axis=0)
        return np.vstack([chosen, new])[:, fresh], syndromes.take(keep[fresh], axis=1)

    def cost(self) -> int:
        """An estimate, from growing an even sample of the sets of each size."""
        chosen, syndromes = self.starts[None], self.columns[:, self.starts]
        total, scale = 0, 1
        while chosen.size:
            total += scale * chosen.shape[1] * self.members.shape[1] * (30 + 4 * len(syndromes))
            step = 1 + syndromes.size * self.members.shape[1] * 16 // BLOCK
            step = min(step, chosen.shape[1])
            chosen, syndromes = self.grow(chosen[:, ::step], syndromes[:, ::step])
            scale *= step
        return total

    def scan(self, session: Session) -> None:
        cost = self.cost()
        batch = 1 + BLOCK // (1 + len(self.columns) * self.members.shape[1])

        def descend(chosen: Indices, syndromes: Table) -> int:
            session.tick(f"clusters of up to {self.heaviest} columns")
            grown, failed = self.grow(chosen, syndromes)
            for i in range(0, grown.shape[1], batch):
                descend(grown[:, i : i + batch], failed[:, i : i + batch])
            return len(chosen[0])

        parts = min(len(self.starts), 1 + cost // PIECE + len(self.starts) // batch)
        groups = np.array_split(self.starts, parts)
        total = len(self.starts)
        share(session, lambda some: descend(some[None], self.columns[:, some]), groups, total, cost)
