import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.OneShot

def lowerRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) :
    Table Bound := []

def upperRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) :
    Table Nat := []

end AnovaVerify.OneShot
