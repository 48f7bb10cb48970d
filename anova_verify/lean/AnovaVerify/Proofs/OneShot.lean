import AnovaVerify.Rules.OneShot
set_option linter.unusedVariables false
namespace AnovaVerify.OneShot

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub F allowed errors).Shows (IsLower (OneShot F allowed errors)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub F allowed errors).Shows (IsUpper (OneShot F allowed errors)) :=
  Table.nil

end AnovaVerify.OneShot
