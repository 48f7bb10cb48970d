import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.WorstOddCover

def lowerRules (sub : Checker) (d most : Nat) :
    Table Bound := []

def upperRules (sub : Checker) (d most : Nat) :
    Table Nat := []

end AnovaVerify.WorstOddCover
