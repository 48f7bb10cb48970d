"""Seeded mutations of certificates, with brute force as the judge of whatever is accepted."""

import copy
import json
import math
import random
import signal
from collections import Counter
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.catalogue import RULES
from anova_verify.checker.core.certificate import answer_json, conclude, read_question, sides
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import check_text, rejecting
from anova_verify.model import codes, questions
from anova_verify.model.errors import InputError, Rejected
from anova_verify.model.no_code import NoCode
from scripts.benchmarks import words
from tests.support import adaptive, functions, one_shot, queries, tables

HANG_SECONDS = 10
ODD = [None, True, False, 0, -1, 1.0, 63, 64, 2**31, 2**64, 10**400, "", "0", [], [[]], {}]
OPTIONAL = {"errors": 1, "adaptive": True, "generator": True, "degree": 1, "sparsity": 1}
OPTIONAL["repeats"] = True


@cache
def samples():
    modules = sorted(Path(__file__).parent.glob("samples_*.py"))
    return [
        json.loads(answer.certificate.text)
        for path in modules
        for answer in import_module(f"tests.support.{path.stem}").answers()
    ]


def places(value):
    """Each (container, key) inside this JSON. A long list gives only a few, so as not to crowd."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in list(keys)[:: 1 + len(keys) // 8]:
        yield value, key
        if isinstance(value[key], dict | list) and not is_packed(value[key]):
            yield from places(value[key])


def is_packed(value):
    return isinstance(value, dict) and value.keys() == {"count", "data"}


@cache
def donors():
    """The values that each key has in any sample, so that proofs move between questions."""
    found = {}
    for sample in samples():
        for container, key in places(sample):
            if isinstance(key, str):
                found.setdefault(key, []).append(container[key])
    return found


def changed(value, rng):
    """A near miss of the same type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, value - 1, value + 1, value - 1, 2 * value, -value, 0])
    if isinstance(value, str) and value and not value.strip("01"):
        i = rng.randrange(len(value))
        return value[:i] + "10"[int(value[i])] + value[i + 1 :]
    if isinstance(value, str):
        return rng.choice([name for _, _, name in RULES])
    if is_packed(value):
        try:
            return packed_array(
                np.clip(changed(Field(value).array().tolist(), rng), -(2**31), 2**31 - 1)
            )
        except (Rejected, TypeError):
            return value
    if isinstance(value, dict) and value and rng.random() < 0.5:
        return {key: value[key] for key in rng.sample(list(value), len(value) - 1)}
    if isinstance(value, dict):
        return value | dict([rng.choice(list(OPTIONAL.items()))])
    if isinstance(value, list) and value:
        i = rng.randrange(len(value))
        before, item, after = value[:i], value[i], value[i + 1 :]
        other = changed(item, rng)
        parts = [[], [item, item], [other], [other], [item, other]]
        return rng.choice(
            [before, rng.sample(value, len(value)), *(before + p + after for p in parts)]
        )
    return rng.choice([[0], [[0]], ["0" * rng.randint(1, 4)]])


def mutant(rng):
    data = copy.deepcopy(rng.choice(samples()))
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        if rng.random() < 0.3 and len(data["evidence"]) == 2:
            # One side alone, so that the other cannot give a false bound away.
            del data["evidence"][rng.choice(list(data["evidence"]))]
        part = data[rng.choice(["question", "question", "evidence", "evidence", "answer"])]
        container, key = rng.choice(list(places(part)))
        kind = rng.random()
        if kind < 0.1:
            value = rng.choice(ODD)
        elif kind < 0.3 and key in donors():
            value = rng.choice(donors()[key])
        else:
            value = changed(container[key], rng)
        container[key] = copy.deepcopy(value)
    text = json.dumps(data)
    if rng.random() < 0.03:
        i = rng.randrange(len(text))
        text = text[:i] + rng.choice(["", *'019-"[]{},e.\\']) + text[i + rng.randint(0, 2) :]
    return text


def restated(text):
    """The certificate with whatever answer its evidence proves, so that only a rule can object."""
    with rejecting():
        top, session = Field.parse(text), Session()
        question, evidence = read_question(top["question"]), top["evidence"]
        proven = {
            s: session.apply(question, s, evidence[s]) for s in sides(question) if evidence.get(s)
        }
        return json.dumps(top.value | {"answer": answer_json(conclude(question, proven))})


@cache
def truth(question):
    """The true number (math.inf if nothing qualifies) or status. None if too large to try."""
    family = getattr(question, "family", None)
    try:
        if family and (family.d > 6 or family.size > 2000):
            return None
    except InputError:
        return None
    match question:
        case codes.NullWeight(length, rows) if max(length, len(rows)) <= 16:
            return words.least_weight(question)
        case codes.CssDistance(length) if length <= 16:
            return min(map(words.least_weight, question.sides.values()))
        case NoCode(length, dimension, distance, None) if length <= 14:
            return "refuted" if one_shot.has_code(length, dimension, distance) else "proved"
        case questions.BallWeight(d, ball) if d <= 4:
            return functions.ball_weight(d, ball) or math.inf
        case questions.OddCover(d, sets) if d <= 10:
            return functions.largest_odd_cover(sets, d) if sets else math.inf
        case questions.WorstOddCover(d, count) if d <= 3 or (d <= 5 and count <= 2):
            return functions.worst_odd_cover(d, min(count, 2**d))
        case questions.NoFunction(d) if d <= 3:
            return "proved" if functions.no_function(question) else "refuted"
        case questions.Identifies(family, points, errors):
            return "proved" if queries.brute_identifies(family, points, errors) else "refuted"
        case questions.MinQueries(family, mode, allowed, errors, True):
            return tables.truth(tables.rows_of(family, allowed), mode, errors, True)
        case questions.TableQueries(table, mode, errors, repeats):
            return tables.truth(table.numbers.tolist(), mode, errors, repeats)
        case questions.TableIdentifies(table, asked, errors):
            rows = table.numbers[:, list(asked)]
            close = ((rows[:, None] != rows).sum(axis=2) <= 2 * errors).sum() > len(rows)
            return "refuted" if close else "proved"
        case questions.MinQueries(family, True, allowed) if family.size <= (150, 18)[family.d > 4]:
            return adaptive.minimax(family, allowed)
        case questions.MinQueries(family, False, allowed) if family.d <= 4:
            return one_shot.least_set(question)
    return None


def is_true(statement, value):
    if isinstance(value, str):
        return statement.status == value
    lower, upper = (math.inf if end is None else end for end in (statement.lower, statement.upper))
    return lower <= value <= upper


@contextmanager
def watchdog():
    def hang(signum, frame):
        raise TimeoutError(f"the checker took over {HANG_SECONDS} s")

    previous = signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def fuzz(seeds):
    """How many mutants met each fate, and the seed and cause of each crash, hang or falsehood."""
    fates, faults = Counter(), []
    for seed in seeds:
        text = mutant(random.Random(seed))
        try:
            with watchdog():
                statement = check_text(restated(text) if seed % 4 else text)
        except Rejected:
            fates["rejected"] += 1
        except Exception as error:
            faults.append((seed, repr(error)))
        else:
            if (value := truth(statement.question)) is None:
                fates["accepted, too large for brute force"] += 1
            elif is_true(statement, value):
                fates["accepted and true"] += 1
            else:
                faults.append((seed, f"accepted, but the truth is {value}: {statement}"))
    return fates, faults
