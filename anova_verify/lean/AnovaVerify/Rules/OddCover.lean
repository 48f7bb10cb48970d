import AnovaVerify.Rules.OddCover.Lrat
import AnovaVerify.Rules.OddCover.NoSets
import AnovaVerify.Rules.OddCover.OddSet
set_option linter.unusedVariables false
namespace AnovaVerify.OddCover

def lowerRules (sub : Checker) (d : Nat) (sets : Poly) :
    Table Bound := [
  ("odd-set", oddSet d sets),
  ("no-sets", noSets sets)]

def upperRules (sub : Checker) (d : Nat) (sets : Poly) :
    Table Nat := [
  ("lrat", lrat d sets)]

end AnovaVerify.OddCover
