import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.OddCover

def lowerRules (sub : Checker) (d : Nat) (sets : Poly) :
    Table Bound := []

def upperRules (sub : Checker) (d : Nat) (sets : Poly) :
    Table Nat := []

end AnovaVerify.OddCover
