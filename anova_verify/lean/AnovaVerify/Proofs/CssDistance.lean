import AnovaVerify.Rules.CssDistance
set_option linter.unusedVariables false
namespace AnovaVerify.CssDistance

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub length hx hz).Shows (IsLower (CssDistance length hx hz)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub length hx hz).Shows (IsUpper (CssDistance length hx hz)) :=
  Table.nil

end AnovaVerify.CssDistance
