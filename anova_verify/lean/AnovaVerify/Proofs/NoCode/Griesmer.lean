import AnovaVerify.Math.Derived
import AnovaVerify.Rules.NoCode.Griesmer
namespace AnovaVerify.NoCode

theorem byGriesmer_sound : (byGriesmer n k distance dual).Shows fun _ => NoCode n k distance dual := by
  intro proof _ accepted ⟨words, code, _⟩
  simp only [byGriesmer, bind_ok, require_ok, exists_unit] at accepted
  exact Nat.not_le.2 accepted.2.2 (HasCode.griesmer ⟨words, code⟩ accepted.2.1)

end AnovaVerify.NoCode
