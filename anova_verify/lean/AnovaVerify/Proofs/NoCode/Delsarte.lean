import AnovaVerify.Proofs.NoCode.Krawtchouk
import AnovaVerify.Rules.NoCode.Delsarte
namespace AnovaVerify.NoCode

variable {n k distance : Nat} {words : List Nat}

theorem residuals_ok (sound : Checker.Sound sub) (code : IsCode n k distance words)
    (h : residuals sub n k distance possible items = .ok left) {c : Nat} (hc : c ∈ words) (nonzero : c ≠ 0)
    (listed : ones n c ∈ possible) : ones n c ∈ left := by
  induction items generalizing possible with
  | nil => exact pure_ok.1 h ▸ listed
  | cons item items ih =>
    simp only [residuals, bind_ok, require_ok, exists_unit] at h
    obtain ⟨w, -, ⟨-, light, wide⟩, proved, h⟩ := h
    have none := Rule.Shows.get sound.proved proved
    refine ih h (List.mem_filter.2 ⟨listed, decide_eq_true fun eq => not_hasCode none ?_⟩)
    obtain _ | k := k; omega
    subst eq
    exact residual code hc nonzero (by omega) (by omega)

theorem shortenings_ok (sound : Checker.Sound sub) (code : IsCode n k distance words) (pos : 0 < distance)
    (h : shortenings sub n k distance absent items = .ok more) (known : ∀ j ∈ absent, ¬ DualWeight n words j) :
    ∀ j ∈ more, ¬ DualWeight n words j := by
  induction items generalizing absent with
  | nil => exact pure_ok.1 h ▸ known
  | cons item items ih =>
    simp only [shortenings, bind_ok, require_ok, exists_unit] at h
    obtain ⟨j, -, le, proved, h⟩ := h
    have none := Rule.Shows.get sound.proved proved
    exact ih h (List.forall_mem_cons.2 ⟨fun dual => not_hasCode none (shortened code pos dual le), known⟩)

theorem dualDistances_ok (sound : Checker.Sound sub) (code : IsCode n k distance words)
    (even : ∀ x ∈ words, ones n x % 2 = 0) (h : dualDistances sub n k distance absent items = .ok more)
    (known : ∀ j ∈ absent, ¬ DualWeight n words j) : ∀ j ∈ more, ¬ DualWeight n words j := by
  induction items generalizing absent with
  | nil => exact pure_ok.1 h ▸ known
  | cons item items ih =>
    simp only [dualDistances, bind_ok, require_ok, exists_unit] at h
    obtain ⟨⟨-, lighter⟩, proved, h⟩ := h
    refine ih h (List.forall_mem_cons.2 ⟨fun dual => sound.proved proved ⟨words, code, ?_⟩, known⟩)
    rintro _ ⟨⟩
    refine ⟨even, dual, fun i lt => (lighter i lt).elim (fun zero dual => ?_) (known i)⟩
    obtain ⟨u, small, ⟨-, nonzero⟩, eq⟩ := dualWeight_iff.1 dual
    have := ones_pos small nonzero; omega

theorem sum_perm {a b : List Int} (perm : a.Perm b) : a.sum = b.sum := by
  induction perm <;> simp [*]; omega

theorem sum_lt_of_each {l : List Nat} {f : Nat → Int} {start scale : Int}
    (each : ∀ x ∈ l, start + scale * f x < 0) : l.length * start + scale * (l.map f).sum + l.length ≤ 0 := by
  induction l with
  | nil => simp
  | cons x l ih =>
    have := each x List.mem_cons_self; have := ih fun y hy => each y (List.mem_cons_of_mem _ hy)
    simp only [List.length_cons, List.map_cons, List.sum_cons, Int.natCast_succ, Int.add_mul, Int.mul_add]; omega

theorem noEvenCode_ok (sound : Checker.Sound sub) (h : noEvenCode sub n k distance proof = .ok u)
    (code : IsCode n k distance words) (pos : 0 < distance) (even : ∀ x ∈ words, ones n x % 2 = 0) : False := by
  simp only [noEvenCode, bind_ok, require_ok, exists_unit] at h
  obtain ⟨-, _, -, possible, struck, _, -, _, short, _, -, absent, duals, multipliers, -, -, signs, some, each⟩ := h
  have absent := dualDistances_ok sound code even duals (shortenings_ok sound code pos short (by simp))
  have subspace := subspace_of code
  have total := subspace.krawtchouk_nonneg (n := n) (ys := 0 :: multipliers) fun u small dual => by
    by_cases zero : u = 0
    · simp [zero, ones_nil]
    · exact (signs _ (ones_le n u)).resolve_left (absent _ · (dualWeight_iff.2 ⟨u, small, ⟨dual, zero⟩, rfl⟩))
  have negative := sum_lt_of_each (l := words.erase 0) (f := fun c => krawtchouk n (0 :: multipliers) (ones n c))
    fun c hc =>
      have ⟨nonzero, hc⟩ := code.nodup.mem_erase_iff.1 hc
      each _ <| residuals_ok sound code struck hc nonzero <| by
        simp [even c hc, code.heavy c hc nonzero, Nat.lt_succ_of_le (ones_le n c)]
  rw [sum_perm ((List.perm_cons_erase subspace.zero).map _), List.map_cons, List.sum_cons, ones_nil] at total
  rw [List.length_erase_of_mem subspace.zero, code.size, ← Int.mul_add] at negative
  have := Int.mul_nonneg (Int.natCast_nonneg (2 ^ k - 1)) total
  omega

theorem delsarte_sound (sound : Checker.Sound sub) :
    (delsarte sub n k distance dual).Shows fun _ => NoCode n k distance dual := by
  intro proof _ accepted ⟨words, code, _⟩
  simp only [delsarte, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨⟨-, some, pos⟩, accepted⟩ := accepted
  obtain _ | k := k; omega
  obtain ⟨_, code, even⟩ := HasCode.even ⟨words, code⟩ pos
  exact noEvenCode_ok sound accepted code (by omega) even

end AnovaVerify.NoCode
