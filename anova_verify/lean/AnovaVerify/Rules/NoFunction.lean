import AnovaVerify.Rule
set_option linter.unusedVariables false
namespace AnovaVerify.NoFunction

def provedRules (sub : Checker) (c : Constraints) :
    Table Unit := []

def refutedRules (sub : Checker) (c : Constraints) :
    Table Unit := []

end AnovaVerify.NoFunction
