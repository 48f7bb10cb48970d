"""Penalised least squares, with the penalties that make the samples most likely.

A component's coefficients have Gaussian priors. Their variances are a mix of a few `spectra`, and
the fixed-point rule of MacKay finds each component's mix, and the variance of the noise.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from anova_verify.learners.real.inputs import Integers, Reals

SPECTRA = 3


def spectra(frequency: Reals) -> Reals:
    """The prior variances for a straight effect, a smooth one and a rough one."""
    return np.array([frequency == 1, frequency**-4, frequency**-2])


@dataclass(frozen=True, eq=False)
class Posterior:
    """`used` is the share of each coefficient that the samples fix, and not the prior."""

    coefficients: Reals
    used: Reals
    noise: float
    # In units of the priors' deviations: the mean, and a matrix R whose RᵀR is the covariance.
    standard: Reals
    root: Reals

    def evidence(self, columns: Integers) -> float:
        """How much lower the log likelihood of the samples would be without these columns."""
        root, mean = self.root[:, columns], self.standard[columns]
        covariance = root.T @ root
        return (
            float(mean @ np.linalg.solve(covariance, mean) + np.linalg.slogdet(covariance)[1]) / 2
        )


def smooth(
    gram: Reals,
    products: Reals,
    n: float,
    owners: Integers,
    shapes: Reals,
    mixes: Reals,
    noise: float,
    steps: int,
) -> Posterior:
    """Fit a target of variance 1, from the columns' products with each other and with it.

    Column c belongs to the component `owners[c]`, and has the spectra `shapes[:, c]`.
    Row j of `mixes` is updated in place. Component 0 is the constant, which keeps its prior.
    """
    for step in range(steps + 1):
        prior = (mixes[owners].T * shapes).sum(axis=0)
        # Samples with no noise must not make the equations singular in floating point.
        noise = max(noise, 1e-12 * float(gram.diagonal() @ prior), 1e-10)
        scale = np.sqrt(prior / noise)
        precision = gram * scale * scale[:, None]
        precision.flat[:: len(gram) + 1] += 1
        factor, _ = lapack.dpotrf(precision.T, lower=True, overwrite_a=True)
        root, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        standard = root.T @ (root @ (scale * products)) / noise**0.5
        coefficients = standard * np.sqrt(prior)
        used = (1 - np.einsum("ij,ij->j", root, root)).clip(1e-14)
        if step == steps:
            break
        for mix, shape in zip(mixes.T, shapes / prior, strict=True):
            seen = np.bincount(owners, shape * standard**2)
            expected = np.bincount(owners, shape * used) + 1e-300
            mix[1:] = (mix * seen / expected)[1:].clip(1e-3 * noise / n, 1e3)
        misfit = n - coefficients @ (2 * products - gram @ coefficients)
        noise = float(misfit / max(n - used.sum(), 1e-3))
    return Posterior(coefficients, used, noise, standard, root)
