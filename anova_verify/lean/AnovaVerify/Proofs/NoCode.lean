import AnovaVerify.Proofs.NoCode.Classification
import AnovaVerify.Proofs.NoCode.Delsarte
import AnovaVerify.Proofs.NoCode.Griesmer
import AnovaVerify.Rules.NoCode
namespace AnovaVerify.NoCode

theorem provedRules_sound (sound : Checker.Sound sub) :
    (provedRules sub n k distance dual).Shows fun _ => NoCode n k distance dual :=
  Table.cons byGriesmer_sound <|
  Table.cons (delsarte_sound sound) <|
  Table.cons classification_sound <|
  Table.nil

end AnovaVerify.NoCode
