import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.CssDistance

def lowerRules (sub : Checker) (length : Nat) (hx hz : List Nat) :
    Table Bound := []

def upperRules (sub : Checker) (length : Nat) (hx hz : List Nat) :
    Table Nat := []

end AnovaVerify.CssDistance
