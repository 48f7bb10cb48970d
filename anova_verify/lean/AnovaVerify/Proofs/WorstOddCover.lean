import AnovaVerify.Proofs.WorstOddCover.Collection
import AnovaVerify.Proofs.WorstOddCover.CoveredInBall
import AnovaVerify.Proofs.WorstOddCover.Indicator
import AnovaVerify.Rules.WorstOddCover
set_option linter.unusedVariables false
namespace AnovaVerify.WorstOddCover

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub d most).Shows (IsLower (WorstOddCover d most)) :=
  Table.cons (coveredInBall_sound sound) <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub d most).Shows (IsUpper (WorstOddCover d most)) :=
  Table.cons (collection_sound sound) <|
  Table.cons byIndicator_sound <|
  Table.nil

end AnovaVerify.WorstOddCover
