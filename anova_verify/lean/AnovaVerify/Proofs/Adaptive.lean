import AnovaVerify.Proofs.Adaptive.Adversary
import AnovaVerify.Proofs.Adaptive.DecisionTree
import AnovaVerify.Proofs.Adaptive.Flats
import AnovaVerify.Proofs.Adaptive.MustAsk
import AnovaVerify.Proofs.Adaptive.MustAskBall
import AnovaVerify.Proofs.Adaptive.OneShotPlan
import AnovaVerify.Proofs.OneShot.Counting
import AnovaVerify.Proofs.OneShot.Indistinguishable
import AnovaVerify.Proofs.OneShot.RareTerm
import AnovaVerify.Proofs.Queries.Easier
import AnovaVerify.Rules.Adaptive
set_option linter.unusedVariables false
namespace AnovaVerify.Adaptive

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub F allowed).Shows (IsLower (Adaptive F allowed)) :=
  Table.cons OneShot.counting_adaptive <|
  Table.cons (OneShot.indistinguishable_adaptive sound) <|
  Table.cons OneShot.rareTerm_adaptive <|
  Table.cons mustAsk_sound <|
  Table.cons mustAskBall_sound <|
  Table.cons adversary_sound <|
  Table.cons (easierQuestion_sound sound ⟨F, allowed, true, 0⟩) <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub F allowed).Shows (IsUpper (Adaptive F allowed)) :=
  Table.cons decisionTree_sound <|
  Table.cons flats_sound <|
  Table.cons (oneShotPlan_sound sound) <|
  Table.cons (oneShotPlan_sound sound) <|
  Table.cons (oneShotPlan_sound sound) <|
  Table.cons (harderQuestion_sound sound ⟨F, allowed, true, 0⟩) <|
  Table.cons (oneShotPlan_sound sound) <|
  Table.nil

end AnovaVerify.Adaptive
