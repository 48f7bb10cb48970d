import AnovaVerify.Rules.WorstOddCover
set_option linter.unusedVariables false
namespace AnovaVerify.WorstOddCover

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub d most).Shows (IsLower (WorstOddCover d most)) :=
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub d most).Shows (IsUpper (WorstOddCover d most)) :=
  Table.nil

end AnovaVerify.WorstOddCover
