import AnovaVerify.Rules.Hitting.Lrat
import AnovaVerify.Rules.Hitting.Search
import AnovaVerify.Rules.Tables.Game
import AnovaVerify.Rules.Tables.Plans
namespace AnovaVerify.TablePlan
open Tables

def lowerRules (sub : Checker) (T : Answers) (errors : Nat) (repeats : Bool) : Table Bound := [
  ("indistinguishable", indistinguishable sub T (if repeats then 0 else errors)),
  ("counting", counting T errors),
  ("forced-points", hitting T errors repeats fun P _ _ => Hitting.forcedPoints P),
  ("dual-weights", hitting T errors repeats Hitting.dualWeights),
  ("set-search", hitting T errors repeats Hitting.setSearch),
  ("hitting-lrat", hitting T errors repeats Hitting.hittingLrat)]

def upperRules (sub : Checker) (T : Answers) (errors : Nat) (repeats : Bool) : Table Nat :=
  [("query-set", querySet sub T errors repeats)]

end AnovaVerify.TablePlan
