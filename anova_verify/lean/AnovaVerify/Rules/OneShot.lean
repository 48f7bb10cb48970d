import AnovaVerify.Rules.Hitting.Lrat
import AnovaVerify.Rules.OneShot.AnswerCode
import AnovaVerify.Rules.OneShot.Ball
import AnovaVerify.Rules.OneShot.CodeSearch
import AnovaVerify.Rules.OneShot.ColumnSearch
import AnovaVerify.Rules.OneShot.CompressedBall
import AnovaVerify.Rules.OneShot.Counting
import AnovaVerify.Rules.OneShot.ForcedBall
import AnovaVerify.Rules.OneShot.Griesmer
import AnovaVerify.Rules.OneShot.Hitting
import AnovaVerify.Rules.OneShot.Indistinguishable
import AnovaVerify.Rules.OneShot.MonomialPoints
import AnovaVerify.Rules.OneShot.NullCode
import AnovaVerify.Rules.OneShot.QueryMatrix
import AnovaVerify.Rules.OneShot.QuerySet
import AnovaVerify.Rules.OneShot.RareTerm
import AnovaVerify.Rules.Queries.Easier
set_option linter.unusedVariables false
namespace AnovaVerify.OneShot

def lowerRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) :
    Table Bound := [
  ("counting", counting F errors),
  ("indistinguishable", indistinguishable sub F allowed errors),
  ("rare-term", rareTerm F errors),
  ("griesmer", byGriesmer F errors),
  ("forced-ball", forcedBall F),
  ("forced-points", hitting F allowed errors fun P _ _ => Hitting.forcedPoints P),
  ("dual-weights", hitting F allowed errors Hitting.dualWeights),
  ("set-search", hitting F allowed errors Hitting.setSearch),
  ("query-matrix", queryMatrix F allowed errors),
  ("column-search", columnSearch sub F allowed errors),
  ("code-search", codeSearch F errors),
  ("easier-question", easierQuestion sub ⟨F, allowed, false, errors⟩),
  ("null-code", byNullCode sub F errors),
  ("answer-code", byAnswerCode sub F errors),
  ("hitting-lrat", hitting F allowed errors Hitting.hittingLrat)]

def upperRules (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) :
    Table Nat := [
  ("query-set", querySet sub F allowed errors),
  ("monomial-points", monomialPoints F allowed errors),
  ("ball", ball F allowed errors),
  ("harder-question", harderQuestion sub ⟨F, allowed, false, errors⟩),
  ("compressed-ball", compressedBall sub F allowed errors)]

end AnovaVerify.OneShot
