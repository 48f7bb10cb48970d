import AnovaVerify.Rules.NoCode.Classification
import AnovaVerify.Rules.NoCode.Delsarte
import AnovaVerify.Rules.NoCode.Griesmer
namespace AnovaVerify.NoCode

def provedRules (sub : Checker) (n k distance : Nat) (dual : Option Nat) :
    Table Unit := [
  ("griesmer", byGriesmer n k distance dual),
  ("delsarte", delsarte sub n k distance dual),
  ("classification", classification n k distance dual)]

end AnovaVerify.NoCode
