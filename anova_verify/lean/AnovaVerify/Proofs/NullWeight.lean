import AnovaVerify.Proofs.Codes.Bch
import AnovaVerify.Proofs.Codes.Clusters
import AnovaVerify.Proofs.Codes.Cycles
import AnovaVerify.Proofs.Codes.Derived
import AnovaVerify.Proofs.Codes.InformationSets
import AnovaVerify.Proofs.Codes.Lrat
import AnovaVerify.Proofs.Codes.Witness
import AnovaVerify.Rules.NullWeight
namespace AnovaVerify.NullWeight
open Codes

theorem lowerRules_sound (sound : Checker.Sound sub) :
    (lowerRules sub c).Shows (IsLower (NullWeight c)) :=
  Table.cons nonzero_sound <|
  Table.cons zeroDimension_sound <|
  Table.cons informationSets_sound <|
  Table.cons columnSums_sound <|
  Table.cons clusters_sound <|
  Table.cons cycles_sound <|
  Table.cons lrat_sound <|
  Table.cons (cosetColumn_sound sound) <|
  Table.cons (extended_sound sound) <|
  Table.cons (relaxation_sound sound) <|
  Table.cons bch_sound <|
  Table.nil

theorem upperRules_sound (_ : Checker.Sound sub) :
    (upperRules sub c).Shows (IsUpper (NullWeight c)) :=
  Table.cons nullVector_sound Table.nil

end AnovaVerify.NullWeight
