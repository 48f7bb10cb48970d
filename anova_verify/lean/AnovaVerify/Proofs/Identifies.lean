import AnovaVerify.Proofs.Identifies.AllPairs
import AnovaVerify.Proofs.Identifies.AnswerDistance
import AnovaVerify.Proofs.Identifies.ContainsBall
import AnovaVerify.Proofs.Identifies.DifferenceLrat
import AnovaVerify.Proofs.Identifies.NullWeight
import AnovaVerify.Proofs.Identifies.TermPoints
import AnovaVerify.Proofs.Identifies.TwoMembers
import AnovaVerify.Rules.Identifies
set_option linter.unusedVariables false
namespace AnovaVerify.Identifies

theorem provedRules_sound (sound : Checker.Sound sub) :
    (provedRules sub F points errors).Shows fun _ => Identifies F points errors :=
  Table.cons (containsBall_sound sound) <|
  Table.cons termPoints_sound <|
  Table.cons (nullWeight_sound sound) <|
  Table.cons (answerDistance_sound sound) <|
  Table.cons allPairs_sound <|
  Table.cons differenceLrat_sound <|
  Table.nil

theorem refutedRules_sound (sound : Checker.Sound sub) :
    (refutedRules sub F points errors).Shows fun _ => ¬ Identifies F points errors :=
  Table.cons twoMembers_sound <|
  Table.nil

end AnovaVerify.Identifies
