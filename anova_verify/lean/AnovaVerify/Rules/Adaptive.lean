import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.Adaptive

def lowerRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) :
    Table Bound := []

def upperRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) :
    Table Nat := []

end AnovaVerify.Adaptive
