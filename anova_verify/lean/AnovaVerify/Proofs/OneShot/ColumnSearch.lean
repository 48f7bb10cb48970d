import AnovaVerify.Proofs.Columns.Generated
import AnovaVerify.Proofs.Columns.Plain
import AnovaVerify.Rules.OneShot.ColumnSearch
namespace AnovaVerify.OneShot

open Columns

theorem exists_heeded_rows {F : Family} {size errors n : Nat} (plan : OneShot F allowed errors size)
    (short : size ≤ n + 2 * errors) (variables : Nat) (linear : Bool) :
    ∃ row, Continues F n (heeded F.d allowed variables linear) [] row := by
  obtain ⟨row, separates, usable⟩ :=
    exists_rows plan short (((heeded F.d allowed variables linear).getD []).headD 0)
  refine ⟨row, separates, fun points heeds r => ?_, by simp⟩
  obtain ⟨listed, some⟩ := Option.filter_eq_some_iff.1 heeds
  obtain ⟨listed, rfl, eq⟩ := Option.map_eq_some_iff.1 listed
  rcases usable r with spare | usable
  · rw [spare, Option.mem_def.1 heeds]; cases points <;> simp at some ⊢
  · exact eq ▸ List.mem_filter.2 ⟨usable.2 _ rfl, decide_eq_true usable.1⟩

theorem columnSearch_sound :
    (columnSearch sub F allowed errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted size plan
  simp only [columnSearch, bind_ok, require_ok, pure_ok, exists_unit, Bool.or_eq_true,
    Bool.and_eq_true, Option.any_eq_true] at accepted
  obtain ⟨n, -, variables, -, -, -, -, terms, -, valid, _, -, searched, rfl⟩ := accepted
  refine ⟨_, rfl, Nat.le_of_not_lt fun short => ?_⟩
  obtain ⟨row, rows⟩ := exists_heeded_rows (n := n) plan (by omega) variables.length
    (symmetricShape F terms (variables.map (2 ^ ·)) == some none)
  obtain (counted | ⟨_, -, symmetric⟩) | ⟨-, plain⟩ := searched
  · exact tooMany_ok counted valid rows.separates
  · exact generatedImpossible_ok symmetric rows.separates
  · simp [plainImpossible_ok rows (nodup_of_distinct valid.1) valid.2] at plain

end AnovaVerify.OneShot
