import AnovaVerify.Formula.Refute
import AnovaVerify.Proofs.Formula.Build
/-! An accepted refutation shows that the formula keeps no solution. -/
namespace AnovaVerify.Formula
open Std.Tactic.BVDecide

theorem holds_define {M : Model W} : M.Holds (define defined) := by
  refine keeps_variables.bind fun top _ => keeps_confirm.bind fun _ known => ?_
  refine keeps_derived.bind fun v hv => ?_
  have means : ∀ i < defined.size, M.val (v i) = !(defined.getD i []).any M.val := by
    intro i hi
    have early := List.all_eq_true.1 (List.all_eq_true.1 known (defined.getD i []) (by simp [hi]))
    rw [hv i hi, Bool.not_inj_iff, Bool.eq_iff_iff, List.any_eq_true, List.any_eq_true]
    exact exists_congr fun l => and_congr_right fun hl => by simp [Model.seen, Model.val, early l hl]
  refine .andThen (holds_clauseFor fun i hi => ?_) (holds_clauses fun c hc => ?_)
  · rw [List.any_append, List.any_cons, means i (List.mem_range.1 hi)]
    cases (defined.getD i []).any M.val <;> rfl
  · obtain ⟨i, hi, hc⟩ := List.mem_flatMap.1 hc
    obtain ⟨l, hl, rfl⟩ := List.mem_map.1 hc
    have : M.val l = true → (defined.getD i []).any M.val = true :=
      fun h => List.any_eq_true.2 ⟨l, hl, h⟩
    simp only [List.any_cons, val_neg, means i (List.mem_range.1 hi)]
    grind

theorem refuteCases_sound (M : Model W) {depth : Nat} : ∀ {formula node},
    refuteCases top depth formula node = .ok () → ¬ ∀ c ∈ formula, c.any M.val = true := by
  induction depth with
  | zero => simp [refuteCases]
  | succ depth ih =>
    intro formula node accepted sat
    obtain ⟨_ | v, -, accepted⟩ := bind_ok.1 accepted
    · simp only [bind_ok, require_ok, exists_unit] at accepted
      obtain ⟨_, -, -, _, -, checked⟩ := accepted
      have unsat := LRAT.check_sound _ _ checked M.assignment
      exact Bool.false_ne_true (unsat ▸ Array.all_eq_true'.2 sat)
    · simp only [bind_ok, exists_unit] at accepted
      obtain ⟨_, -, ifTrue, _, -, ifFalse⟩ := accepted
      have case : ∀ c ∈ formula.push [(v - 1, M.assignment (v - 1))], c.any M.val = true :=
        fun c hc => (Array.mem_push.1 hc).elim (sat c) (by rintro rfl; simp [Model.val])
      cases value : M.assignment (v - 1)
      · exact ih ifFalse (value ▸ case)
      · exact ih ifTrue (value ▸ case)

theorem refute_sound {formula : Build W Unit} (accepted : refute formula proof = .ok ()) (w : W)
    (keeps : ∀ M : Model W, M.solution = w → M.Holds formula) : False := by
  simp only [refute, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨_, -, defined, -, ⟨valid, inOrder⟩, accepted⟩ := accepted
  obtain ⟨-, a, constant, obeys⟩ := exists_model w inOrder
  let M : Model W := ⟨w, a, constant⟩
  have ⟨sat, _⟩ := (keeps M rfl).andThen holds_define {} (obeys M rfl fun _ _ => rfl) valid
    (List.forall_mem_singleton.2 (by simp))
  exact refuteCases_sound M accepted fun c hc => sat c (by simpa using hc)

end AnovaVerify.Formula
