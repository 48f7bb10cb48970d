import AnovaVerify.Rules.Adaptive.Adversary
import AnovaVerify.Rules.Adaptive.DecisionTree
import AnovaVerify.Rules.Adaptive.Flats
import AnovaVerify.Rules.Adaptive.MustAsk
import AnovaVerify.Rules.Adaptive.MustAskBall
import AnovaVerify.Rules.Adaptive.OneShotPlan
import AnovaVerify.Rules.OneShot.Counting
import AnovaVerify.Rules.OneShot.Indistinguishable
import AnovaVerify.Rules.OneShot.RareTerm
import AnovaVerify.Rules.Queries.Easier
set_option linter.unusedVariables false
namespace AnovaVerify.Adaptive

def lowerRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) :
    Table Bound := [
  ("counting", OneShot.counting F 0),
  ("indistinguishable", OneShot.indistinguishable sub F allowed 0),
  ("rare-term", OneShot.rareTerm F 0),
  ("must-ask", mustAsk F),
  ("must-ask-ball", mustAskBall F),
  ("adversary", adversary F allowed),
  ("easier-question", easierQuestion sub ⟨F, allowed, true, 0⟩)]

def upperRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) :
    Table Nat := [
  ("decision-tree", decisionTree F allowed),
  ("flats", flats F allowed),
  ("query-set", oneShotPlan sub F allowed),
  ("monomial-points", oneShotPlan sub F allowed),
  ("ball", oneShotPlan sub F allowed),
  ("harder-question", harderQuestion sub ⟨F, allowed, true, 0⟩),
  ("compressed-ball", oneShotPlan sub F allowed)]

end AnovaVerify.Adaptive
