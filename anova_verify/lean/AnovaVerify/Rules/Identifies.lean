import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.Identifies

def provedRules (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) :
    Table Unit := []

def refutedRules (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) :
    Table Unit := []

end AnovaVerify.Identifies
