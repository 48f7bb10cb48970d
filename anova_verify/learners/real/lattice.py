"""The former home of `LatticeRegressor`."""

from anova_verify.learners.real.lattice_regressor import LatticeRegressor as LatticeRegressor
