import AnovaVerify.Rules.BallWeight.Indicator
import AnovaVerify.Rules.BallWeight.NoLighter
import AnovaVerify.Rules.BallWeight.ReedMuller
set_option linter.unusedVariables false
namespace AnovaVerify.BallWeight

def lowerRules (sub : Checker) (d ball : Nat) :
    Table Bound := [
  ("reed-muller", reedMuller d ball),
  ("no-lighter", noLighter sub d ball)]

def upperRules (sub : Checker) (d ball : Nat) :
    Table Nat := [
  ("indicator", byIndicator d ball)]

end AnovaVerify.BallWeight
