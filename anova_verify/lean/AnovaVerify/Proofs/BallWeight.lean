import AnovaVerify.Proofs.BallWeight.Indicator
import AnovaVerify.Proofs.BallWeight.NoLighter
import AnovaVerify.Proofs.BallWeight.ReedMuller
import AnovaVerify.Rules.BallWeight
set_option linter.unusedVariables false
namespace AnovaVerify.BallWeight

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub d ball).Shows (IsLower (BallWeight d ball)) :=
  Table.cons reedMuller_sound <|
  Table.cons (noLighter_sound sound) <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub d ball).Shows (IsUpper (BallWeight d ball)) :=
  Table.cons byIndicator_sound <|
  Table.nil

end AnovaVerify.BallWeight
