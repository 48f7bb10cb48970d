import AnovaVerify.Rules.NoFunction.Lrat
import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Proofs.Formula.Refute
/-! Each function that meets the constraints extends to a model of the formula. -/
namespace AnovaVerify.NoFunction
open Formula
open List (range)
variable {W : Type} {M : Model W}

/-- The term `t` counts towards entry `i`: it lies under `i` on the bits that are `summed`, and
equals it on the others. -/
def Feeds (d : Nat) (summed : Nat → Bool) (i t : Nat) : Prop :=
  ∀ b < d, if summed b then t.testBit b → i.testBit b else t.testBit b = i.testBit b

instance : Decidable (Feeds d summed i t) := by unfold Feeds; infer_instance

/-- With no bit summed this is a coefficient of `f`, and with all of them a value. -/
def entry (d : Nat) (f : Poly) (summed : Nat → Bool) (i : Nat) : Bool :=
  f.countP (Feeds d summed i ·) % 2 == 1

theorem feeds_split (hm : m < d) : Feeds d summed i t ↔
    (∀ b < d, b ≠ m → if summed b then t.testBit b → i.testBit b else t.testBit b = i.testBit b) ∧
    if summed m then t.testBit m → i.testBit m else t.testBit m = i.testBit m := by
  unfold Feeds; grind

/-- A stage of the butterfly turns one bit from summed to not, or back. -/
theorem entry_step (hm : m < d) (same : ∀ b, b ≠ m → after b = before b)
    (turned : after m = !before m) : entry d f after i =
      if i.testBit m then entry d f before (i ^^^ 2 ^ m) ^^ entry d f before i
      else entry d f before i := by
  have partner : ∀ b, b ≠ m → (i ^^^ 2 ^ m).testBit b = i.testBit b := by
    simp +contextual [Ne.symm]
  have step : ∀ t, decide (Feeds d after i t) =
      if i.testBit m then Feeds d before (i ^^^ 2 ^ m) t ^^ Feeds d before i t
      else Feeds d before i t := by
    intro t
    simp +contextual only [feeds_split hm, same, partner, ne_eq, not_false_eq_true, turned]
    cases before m <;> cases t.testBit m <;> cases bit : i.testBit m <;> simp [bit]
  simp only [entry, step]
  split
  · exact odd_xor ..
  · rfl

theorem keeps_stages (start : Bool)
    (h : ∀ i < 2 ^ d, M.val (first i) = entry d f (fun _ => start) i) (hm : m ≤ d) :
    M.Keeps (stages d first m) fun stage =>
      ∀ i < 2 ^ d, M.val (stage i) = entry d f (fun b => start ^^ b < m) i := by
  induction m with
  | zero => exact keeps_pure (by simpa using h)
  | succ m ih =>
    refine (ih (by omega)).bind fun stage before => keeps_confirm.bind fun _ paired => ?_
    refine keeps_xor.bind fun z sums => keeps_pure fun i hi => ?_
    rw [entry_step (m := m) (before := fun b => start ^^ b < m) hm
      (fun b hb => by simp [show b < m + 1 ↔ b < m by omega]) (by simp)]
    have paired := List.all_eq_true.1 paired i (List.mem_range.2 hi)
    split
    next bit =>
      simp only [bit, Bool.not_true, Bool.false_or, Bool.and_eq_true, decide_eq_true_eq,
        beq_iff_eq] at paired
      rw [sums _ paired.1]
      simp only [paired.2]
      rw [before i hi, before _ (Nat.xor_lt_two_pow hi (Nat.pow_lt_pow_right (by omega) hm))]
    next => exact before i hi

theorem entry_value (hf : IsPoly d f) (all : ∀ b < d, summed b = true) :
    entry d f summed i = value f i := by
  rw [entry, value, List.countP_congr (q := covers i)]
  intro t ht
  simp +contextual [covers_eq_all (hf.2 t ht), Feeds, all]

theorem entry_coefficient (hf : IsPoly d f) (none : ∀ b < d, summed b = false) (hi : i < 2 ^ d) :
    entry d f summed i = decide (i ∈ f) := by
  have : f.countP (Feeds d summed i ·) = f.count i := List.countP_congr fun t ht => by
    simp +contextual only [Feeds, none, Bool.false_eq_true, if_false, decide_eq_true_eq, beq_iff_eq]
    exact ⟨eq_of_bits (hf.2 t ht) hi, by simp +contextual⟩
  rw [entry, this, List.Nodup.count (hf.1.imp Nat.ne_of_lt)]
  split <;> simp [*]

theorem le_polyDegree : least ≤ polyDegree d f ↔ least = 0 ∨ ∃ m ∈ f, least ≤ ones d m := by
  induction f <;> simp [polyDegree] at * <;> grind

section
variable {values coefficients : Nat → Lit} {d : Nat} {f : Poly}
  (hv : ∀ x < 2 ^ d, M.val (values x) = value f x)
  (hc : ∀ m < 2 ^ d, M.val (coefficients m) = decide (m ∈ f))

include hv hc in
theorem keeps_parityLit : M.Keeps (parityLit d values coefficients p) fun l =>
    M.val l = ((p.points.countP (value f) + p.monomials.countP (· ∈ f)) % 2 == p.total.toNat) := by
  refine keeps_confirm.bind fun _ small => keeps_parity.bind fun a ha => ?_
  refine keeps_parity.bind fun b hb => keeps_parity.bind fun odd sum => keeps_pure ?_
  simp only [List.all_append, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at small
  rw [List.countP_map, List.countP_congr (q := value f) (by grind)] at ha
  rw [List.countP_map, countP_standard, List.countP_congr (q := (· ∈ f)) (by grind)] at hb
  simp only [List.countP_cons, List.countP_nil] at sum
  cases p.total <;> simp only [val_neg, Bool.false_eq_true, if_true, if_false] <;> grind

include hc in
theorem holds_degree (hf : IsPoly d f) (h : Within span (polyDegree d f)) :
    M.Holds (degreeBetween d coefficients span) := by
  rcases span with _ | ⟨least, most⟩
  · exact keeps_pure trivial
  have ⟨low, high⟩ := h _ rfl
  refine .andThen (holds_clauseFor fun m hm => ?_) ?_
  · simp only [List.mem_filter, List.mem_range, decide_eq_true_eq] at hm
    have := (le_polyDegree (least := most + 1) (d := d) (f := f)).2
    simp [hc m hm.1]
    grind
  split
  · exact keeps_pure trivial
  obtain _ | ⟨m, hm, large⟩ := le_polyDegree.1 low
  · contradiction
  have small := hf.2 m hm
  exact holds_clause (List.any_eq_true.2
    ⟨_, List.mem_map_of_mem (a := m) (by simpa using ⟨small, large⟩), by simp [hc m small, hm]⟩)
end

theorem holds_countBetween (hx : ∀ i < 2 ^ d, M.val (x i) = p i)
    (h : Within span (tally (2 ^ d) p)) : M.Holds (countBetween d x span) := by
  rcases span with _ | ⟨least, most⟩
  · exact keeps_pure trivial
  rw [← tally_congr hx] at h
  exact holds_count (h _ rfl).1 (h _ rfl).2

theorem holds_constrain {c : Constraints} (hf : IsPoly c.d f) (meets : c.Meets f)
    (hv : ∀ x < 2 ^ c.d, M.val (values x) = value f x)
    (hc : ∀ m < 2 ^ c.d, M.val (coefficients m) = decide (m ∈ f)) :
    M.Holds (constrain c values coefficients) := by
  obtain ⟨degree, sparsity, weight, zeros, ones, allOf, anyOf⟩ := meets
  refine keeps_confirm.bind fun _ small => ?_
  simp only [List.all_append, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at small
  refine .andThen (holds_clauseFor fun x hx => by simp [hv x (small.1 x hx), zeros x hx]) ?_
  refine .andThen (holds_clauseFor fun x hx => by simp [hv x (small.2 x hx), ones x hx]) ?_
  refine (keeps_each_unit fun p hp => (keeps_parityLit hv hc).bind fun l hl =>
    holds_clause (by simpa [hl, Parity.Holds] using allOf p hp)).bind fun _ _ => ?_
  refine (keeps_each M.val _ fun p _ => keeps_parityLit hv hc).bind fun options means => ?_
  refine .andThen (holds_clauses ?_) (.andThen (holds_degree hc hf degree) ?_)
  · have := congrArg (List.any · id) means
    obtain empty | some := anyOf
    · simp [empty]
    · have : options.any M.val := by simpa [Function.comp_def] using this.trans (by
        simpa [Parity.Holds] using some : _ = true)
      grind
  refine .andThen (holds_countBetween hv weight) (holds_countBetween hc ?_)
  rwa [tally, length_eq_countP_mem (hf.1.imp Nat.ne_of_lt) List.nodup_range
    fun m hm => List.mem_range.2 (hf.2 m hm)]

theorem lrat_sound : (lrat c).Shows fun _ => NoFunction c := by
  rintro proof _ accepted ⟨f, hf, meets⟩
  obtain ⟨_, -, accepted⟩ := bind_ok.1 accepted
  refine refute_sound accepted (entry c.d f fun _ => valuesFirst c) fun M solution => ?_
  refine keeps_fresh.bind fun first hfirst => ?_
  rw [solution] at hfirst
  refine (keeps_stages _ hfirst (Nat.le_refl _)).bind fun last hlast => ?_
  split
  next order =>
    exact holds_constrain hf meets (fun x hx => (hfirst x hx).trans (entry_value hf (by simp [order])))
      fun m hm => (hlast m hm).trans (entry_coefficient hf (by simp [order]) hm)
  next order =>
    exact holds_constrain hf meets (fun x hx => (hlast x hx).trans (entry_value hf (by simp [order])))
      fun m hm => (hfirst m hm).trans (entry_coefficient hf (by simp [order]) hm)

end AnovaVerify.NoFunction
