import AnovaVerify.Rules.WorstOddCover.Collection
import AnovaVerify.Rules.WorstOddCover.CoveredInBall
import AnovaVerify.Rules.WorstOddCover.Indicator
set_option linter.unusedVariables false
namespace AnovaVerify.WorstOddCover

def lowerRules (sub : Checker) (d most : Nat) :
    Table Bound := [
  ("covered-in-ball", coveredInBall sub d most)]

def upperRules (sub : Checker) (d most : Nat) :
    Table Nat := [
  ("collection", collection sub d most),
  ("indicator", byIndicator d most)]

end AnovaVerify.WorstOddCover
