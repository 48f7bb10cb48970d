import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.NullWeight

def lowerRules (sub : Checker) (c : Code) :
    Table Bound := []

def upperRules (sub : Checker) (c : Code) :
    Table Nat := []

end AnovaVerify.NullWeight
