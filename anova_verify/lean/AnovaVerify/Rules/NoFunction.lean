import AnovaVerify.Rules.NoFunction.Function
import AnovaVerify.Rules.NoFunction.Lrat
set_option linter.unusedVariables false
namespace AnovaVerify.NoFunction

def provedRules (sub : Checker) (c : Constraints) :
    Table Unit := [
  ("lrat", lrat c)]

def refutedRules (sub : Checker) (c : Constraints) :
    Table Unit := [
  ("function", function c)]

end AnovaVerify.NoFunction
