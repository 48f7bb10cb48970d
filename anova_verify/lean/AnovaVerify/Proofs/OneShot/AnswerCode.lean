import AnovaVerify.Math.Codes
import AnovaVerify.Rules.OneShot.AnswerCode
namespace AnovaVerify.OneShot

theorem byAnswerCode_sound (sound : Checker.Sound sub) :
    (byAnswerCode sub F errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted size plan
  simp only [byAnswerCode, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨n, -, -, -, proved, rfl⟩ := accepted
  have none := Rule.Shows.get sound.proved proved
  exact ⟨_, rfl, Nat.le_of_not_lt fun short => NoCode.not_hasCode none (plan.answerCode (by omega))⟩

end AnovaVerify.OneShot
