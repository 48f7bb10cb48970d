import AnovaVerify.Rules.TableAdaptive
import AnovaVerify.Proofs.Tables.Adversary
import AnovaVerify.Proofs.Tables.DecisionTree
import AnovaVerify.Proofs.Tables.Plans
namespace AnovaVerify.TableAdaptive
open Tables

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub T errors).Shows (IsLower (TableAdaptive T errors)) :=
  Table.cons (indistinguishable_adaptive sound) <|
  Table.cons counting_sound <|
  Table.cons adversary_sound <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub T errors).Shows (IsUpper (TableAdaptive T errors)) :=
  Table.cons (fun ok => (querySet_sound sound ok).imp fun _ => And.imp_right adaptive_of_plan) <|
  Table.cons decisionTree_sound <|
  Table.nil

end AnovaVerify.TableAdaptive
