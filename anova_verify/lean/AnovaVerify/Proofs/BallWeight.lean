import AnovaVerify.Rules.BallWeight
set_option linter.unusedVariables false
namespace AnovaVerify.BallWeight

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub d ball).Shows (IsLower (BallWeight d ball)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub d ball).Shows (IsUpper (BallWeight d ball)) :=
  Table.nil

end AnovaVerify.BallWeight
