import AnovaVerify.Proofs.Hitting.Lrat
import AnovaVerify.Proofs.OneShot.AnswerCode
import AnovaVerify.Proofs.OneShot.Ball
import AnovaVerify.Proofs.OneShot.CodeSearch
import AnovaVerify.Proofs.OneShot.ColumnSearch
import AnovaVerify.Proofs.OneShot.CompressedBall
import AnovaVerify.Proofs.OneShot.Counting
import AnovaVerify.Proofs.OneShot.ForcedBall
import AnovaVerify.Proofs.OneShot.Griesmer
import AnovaVerify.Proofs.OneShot.Hitting
import AnovaVerify.Proofs.OneShot.Indistinguishable
import AnovaVerify.Proofs.OneShot.MonomialPoints
import AnovaVerify.Proofs.OneShot.NullCode
import AnovaVerify.Proofs.OneShot.QueryMatrix
import AnovaVerify.Proofs.OneShot.QuerySet
import AnovaVerify.Proofs.OneShot.RareTerm
import AnovaVerify.Proofs.Queries.Easier
import AnovaVerify.Rules.OneShot
set_option linter.unusedVariables false
namespace AnovaVerify.OneShot

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub F allowed errors).Shows (IsLower (OneShot F allowed errors)) :=
  Table.cons counting_sound <|
  Table.cons (indistinguishable_sound sound) <|
  Table.cons rareTerm_sound <|
  Table.cons byGriesmer_sound <|
  Table.cons forcedBall_sound <|
  Table.cons (hitting_sound Hitting.forcedPoints_bounds) <|
  Table.cons (hitting_sound Hitting.dualWeights_bounds) <|
  Table.cons (hitting_sound Hitting.setSearch_bounds) <|
  Table.cons queryMatrix_sound <|
  Table.cons columnSearch_sound <|
  Table.cons codeSearch_sound <|
  Table.cons (easierQuestion_sound sound ⟨F, allowed, false, errors⟩) <|
  Table.cons (byNullCode_sound sound) <|
  Table.cons (byAnswerCode_sound sound) <|
  Table.cons (hitting_sound Hitting.hittingLrat_bounds) <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub F allowed errors).Shows (IsUpper (OneShot F allowed errors)) :=
  Table.cons (querySet_sound sound) <|
  Table.cons monomialPoints_sound <|
  Table.cons ball_sound <|
  Table.cons (harderQuestion_sound sound ⟨F, allowed, false, errors⟩) <|
  Table.cons (compressedBall_sound sound) <|
  Table.nil

end AnovaVerify.OneShot
