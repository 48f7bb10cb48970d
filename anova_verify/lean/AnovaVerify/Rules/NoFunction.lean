import AnovaVerify.Rules.NoFunction.Function
set_option linter.unusedVariables false
namespace AnovaVerify.NoFunction

def provedRules (sub : Checker) (c : Constraints) :
    Table Unit := []

def refutedRules (sub : Checker) (c : Constraints) :
    Table Unit := [
  ("function", function c)]

end AnovaVerify.NoFunction
