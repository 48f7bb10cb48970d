import AnovaVerify.Math.Codes
import AnovaVerify.Rules.OneShot.Griesmer
namespace AnovaVerify.OneShot

theorem byGriesmer_sound : (byGriesmer F errors).Shows (IsLower (OneShot F allowed errors)) :=
  fun accepted _ h => ⟨_, (pure_ok.1 accepted).symm, h.griesmer⟩

end AnovaVerify.OneShot
