import AnovaVerify.Rules.NullWeight
set_option linter.unusedVariables false
namespace AnovaVerify.NullWeight

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub c).Shows (IsLower (NullWeight c)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub c).Shows (IsUpper (NullWeight c)) :=
  Table.nil

end AnovaVerify.NullWeight
