import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.BallWeight

def lowerRules (sub : Checker) (d ball : Nat) :
    Table Bound := []

def upperRules (sub : Checker) (d ball : Nat) :
    Table Nat := []

end AnovaVerify.BallWeight
