import AnovaVerify.Proofs.OddCover.Lrat
import AnovaVerify.Proofs.OddCover.NoSets
import AnovaVerify.Proofs.OddCover.OddSet
import AnovaVerify.Rules.OddCover
set_option linter.unusedVariables false
namespace AnovaVerify.OddCover

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub d sets).Shows (IsLower (OddCover d sets)) :=
  Table.cons oddSet_sound <|
  Table.cons noSets_sound <|
  Table.nil

theorem upperRules_sound (sound : Checker.Sound sub) :
    (upperRules sub d sets).Shows (IsUpper (OddCover d sets)) :=
  Table.cons lrat_sound <|
  Table.nil

end AnovaVerify.OddCover
