import AnovaVerify.Rules.Tables.Adversary
import AnovaVerify.Rules.Tables.DecisionTree
import AnovaVerify.Rules.Tables.Plans
namespace AnovaVerify.TableAdaptive
open Tables

def lowerRules (sub : Checker) (T : Answers) (errors : Nat) : Table Bound := [
  ("indistinguishable", indistinguishable sub T 0),
  ("counting", counting T errors),
  ("adversary", adversary T errors)]

def upperRules (sub : Checker) (T : Answers) (errors : Nat) : Table Nat := [
  ("query-set", querySet sub T errors (0 < errors)),
  ("decision-tree", decisionTree T errors)]

end AnovaVerify.TableAdaptive
