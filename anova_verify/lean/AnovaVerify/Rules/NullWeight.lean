import AnovaVerify.Rules.Codes.Bch
import AnovaVerify.Rules.Codes.Clusters
import AnovaVerify.Rules.Codes.ColumnSums
import AnovaVerify.Rules.Codes.Cycles
import AnovaVerify.Rules.Codes.Derived
import AnovaVerify.Rules.Codes.InformationSets
import AnovaVerify.Rules.Codes.Lrat
import AnovaVerify.Rules.Codes.Witness
namespace AnovaVerify.NullWeight
open Codes

def lowerRules (sub : Checker) (c : Code) : Table Bound := [
  ("nonzero", nonzero c),
  ("zero-dimension", zeroDimension c),
  ("information-sets", informationSets c),
  ("column-sums", columnSums c),
  ("clusters", clusters c),
  ("cycles", cycles c),
  ("null-weight-lrat", lrat c),
  ("coset-column", cosetColumn sub c),
  ("extended", extended sub c),
  ("relaxation", relaxation sub c),
  ("bch", bch c)]

def upperRules (_ : Checker) (c : Code) : Table Nat := [("null-vector", nullVector c)]

end AnovaVerify.NullWeight
