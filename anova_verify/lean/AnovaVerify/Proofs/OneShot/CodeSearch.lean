import AnovaVerify.Proofs.Columns.Generated
import AnovaVerify.Rules.OneShot.CodeSearch
namespace AnovaVerify.OneShot

open Columns in
theorem codeSearch_sound : (codeSearch F errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted size plan
  simp only [codeSearch, bind_ok, require_ok, pure_ok, exists_unit, Bool.or_eq_true] at accepted
  obtain ⟨n, -, -, -, ⟨-, valid⟩, searched, rfl⟩ := accepted
  refine ⟨_, rfl, Nat.le_of_not_lt fun short => ?_⟩
  obtain ⟨row, separates, -⟩ := exists_rows (n := n) plan (by omega) 0
  exact searched.elim (tooMany_ok · valid separates) (generatedImpossible_ok · separates)

end AnovaVerify.OneShot
