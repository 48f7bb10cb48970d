import AnovaVerify.Proofs.Hitting.Lrat
import AnovaVerify.Proofs.Hitting.Search
import AnovaVerify.Proofs.Tables.Plans
import AnovaVerify.Rules.TablePlan
namespace AnovaVerify.TablePlan
open Tables

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub T errors repeats).Shows (IsLower (TablePlan T errors repeats)) :=
  Table.cons (indistinguishable_plan sound) <|
  Table.cons (shows_plan (rule := counting T errors) counting_sound) <|
  Table.cons (hitting_sound Hitting.forcedPoints_bounds) <|
  Table.cons (hitting_sound Hitting.dualWeights_bounds) <|
  Table.cons (hitting_sound Hitting.setSearch_bounds) <|
  Table.cons (hitting_sound Hitting.hittingLrat_bounds) <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub T errors repeats).Shows (IsUpper (TablePlan T errors repeats)) :=
  Table.cons (querySet_sound sound) Table.nil

end AnovaVerify.TablePlan
