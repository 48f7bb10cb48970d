import AnovaVerify.Math.Codes
import AnovaVerify.Rules.OneShot.NullCode
namespace AnovaVerify.OneShot

theorem byNullCode_sound (sound : Checker.Sound sub) :
    (byNullCode sub F errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted size plan
  simp only [byNullCode, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨m, -, n, -, ⟨-, fewer, fits⟩, -, proved, rfl⟩ := accepted
  have none := Rule.Shows.get sound.proved proved
  exact ⟨_, rfl, Nat.le_of_not_lt fun short =>
    NoCode.not_hasCode none (plan.nullCode fits (by omega) (by omega))⟩

end AnovaVerify.OneShot
