import AnovaVerify.Rules.Adaptive
set_option linter.unusedVariables false
namespace AnovaVerify.Adaptive

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub F allowed).Shows (IsLower (Adaptive F allowed)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub F allowed).Shows (IsUpper (Adaptive F allowed)) :=
  Table.nil

end AnovaVerify.Adaptive
