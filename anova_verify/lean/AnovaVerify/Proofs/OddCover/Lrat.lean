import AnovaVerify.Rules.OddCover.Lrat
import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Proofs.Formula.Refute
/-! Each odd-covering set that is larger than the bound extends to a model of the formula. -/
namespace AnovaVerify.OddCover
open Formula

theorem holds_formula {M : Model Nat} (small : ∀ m ∈ sets, m < 2 ^ d)
    (odd : value sets M.solution = true) (large : bound < ones d M.solution) :
    M.Holds (formula d sets bound) := by
  refine keeps_fresh.bind fun inside hin => keeps_fresh.bind fun covered hcov => ?_
  refine .andThen (holds_clauses ?_) ((keeps_parityOf _ _).bind fun l hl => ?_)
  · simp only [List.mem_flatMap, List.mem_append, List.mem_map, List.mem_filter, List.mem_range]
    rintro c ⟨_, -, ⟨_, ⟨⟨k, hk, rfl⟩, -⟩, i, hi, rfl⟩ | ⟨_, ⟨⟨k, hk, rfl⟩, -⟩, rfl⟩⟩
    · have := hin i (mem_variablesOf.1 hi).1
      simp only [List.any_cons, val_neg, hcov k hk]
      grind
    · simp only [List.any_cons, hcov k hk, List.any_map, Function.comp_def, val_neg]
      grind [mem_variablesOf]
  rw [tally_congr hcov, tally_getD sets 0 fun m => (variablesOf d m).all M.solution.testBit,
    List.countP_congr (q := covers M.solution) fun m hm => by rw [covers_eq_all (small m hm)]] at hl
  refine .andThen (holds_clause (by simpa [hl, value] using odd)) ?_
  have total := List.length_eq_countP_add_countP M.solution.testBit (l := List.range d)
  simp only [ones, List.length_range, Bool.not_eq_true, Bool.decide_eq_false] at large total
  rw [if_pos (by omega)]
  refine holds_count (Nat.zero_le _) ?_
  rw [tally_congr (q := (!M.solution.testBit ·)) (by simp +contextual [hin]), tally]
  omega

theorem lrat_sound : (lrat d sets).Shows (IsUpper (OddCover d sets)) := by
  intro proof bound accepted
  simp only [lrat, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨_, -, some, small, refuted, rfl⟩ := accepted
  refine ⟨_, Nat.le_refl _, some, fun x _ odd => Nat.not_lt.1 fun large => ?_⟩
  refine refute_sound refuted x fun M solution => ?_
  subst solution
  exact holds_formula (by simpa using small) (by simpa [value] using odd) large

end AnovaVerify.OddCover
