import AnovaVerify.Rules.Identifies.AllPairs
import AnovaVerify.Rules.Identifies.AnswerDistance
import AnovaVerify.Rules.Identifies.ContainsBall
import AnovaVerify.Rules.Identifies.DifferenceLrat
import AnovaVerify.Rules.Identifies.NullWeight
import AnovaVerify.Rules.Identifies.TermPoints
import AnovaVerify.Rules.Identifies.TwoMembers
set_option linter.unusedVariables false
namespace AnovaVerify.Identifies

def provedRules (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) :
    Table Unit := [
  ("contains-ball", containsBall sub F points errors),
  ("term-points", termPoints F points errors),
  ("null-weight", nullWeight sub F points errors),
  ("answer-distance", answerDistance sub F points errors),
  ("all-pairs", allPairs F points errors),
  ("difference-lrat", differenceLrat F points errors)]

def refutedRules (sub : Checker) (F : Family) (points : List Nat) (errors : Nat) :
    Table Unit := [
  ("two-members", twoMembers F points errors)]

end AnovaVerify.Identifies
