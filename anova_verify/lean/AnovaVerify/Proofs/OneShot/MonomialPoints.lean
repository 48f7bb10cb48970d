import AnovaVerify.Math.Plans
import AnovaVerify.Rules.OneShot.MonomialPoints
namespace AnovaVerify.OneShot

theorem monomialPoints_sound :
    (monomialPoints F allowed errors).Shows (IsUpper (OneShot F allowed errors)) := by
  intro proof _ accepted
  simp only [monomialPoints, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨⟨rfl, rfl⟩, rfl⟩ := accepted
  exact ⟨_, Nat.le_refl _, oneShot_terms F⟩

end AnovaVerify.OneShot
