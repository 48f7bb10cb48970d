"""The proof rules, a module per question. Importing a module registers its rules."""

from anova_verify.checker.core.rules import adaptive_adversary as adaptive_adversary
from anova_verify.checker.core.rules import adaptive_sparse as adaptive_sparse
from anova_verify.checker.core.rules import adaptive_tree as adaptive_tree
from anova_verify.checker.core.rules import ball as ball
from anova_verify.checker.core.rules import function as function
from anova_verify.checker.core.rules import identifies as identifies
from anova_verify.checker.core.rules import min_queries as min_queries
from anova_verify.checker.core.rules import null_weight as null_weight
from anova_verify.checker.core.rules import odd_cover as odd_cover
