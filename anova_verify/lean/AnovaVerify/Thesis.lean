import AnovaVerify.Math.Codes
import AnovaVerify.Math.Expansion
import AnovaVerify.Math.Flats
import AnovaVerify.Math.MustAsk
import AnovaVerify.Math.Plans
/-!
# Results for every d

The numbers are those of G. Ajjanagadde, "A Learning Hierarchy for Classification and Regression"
(MIT, 2016). The statements use the words of `Spec.lean`, with `choose` for the binomial coefficient.
-/
namespace AnovaVerify.Thesis
variable {d k l j n : Nat}

/-- The sum of C(d, i) over i ≤ k. -/
def A (d k : Nat) : Nat := ((List.range (k + 1)).map (choose d)).sum

/-- All polynomials of degree at most `k`. -/
def lowDegree (d k : Nat) : Family := { d, degree := some k }

/-- All polynomials of at most `l` terms. -/
def sparse (d l : Nat) : Family := { d, sparsity := some l }

/-- The points with at most `k` ones. -/
def fewOnes (d k : Nat) : List Nat := (List.range (2 ^ d)).filter (ones d · ≤ k)

/-- The points with at most `k` zeros. -/
def ball (d k : Nat) : List Nat := (List.range (2 ^ d)).filter (zeros d · ≤ k)

/-- `n` is the least number with the property. -/
def IsLeast (P : Nat → Prop) (n : Nat) : Prop := P n ∧ ∀ m, P m → n ≤ m

private theorem A_eq (d k : Nat) : A d k = volume d (k + 1) := (volume_eq ..).symm

private theorem sparse_full (d l : Nat) : (sparse d l).termCount = 2 ^ d := by
  simp [sparse, Family.termCount, volume]

private theorem sparse_most (d l : Nat) : (sparse d l).most = min l (2 ^ d) := by
  rw [Family.most, sparse_full]; rfl

private theorem sparse_apart (d l : Nat) : (sparse d l).mostApart = min (2 * l) (2 ^ d) := by
  rw [Family.mostApart, sparse_most, sparse_full]; omega

/-- Past `2 ^ d`, a limit on the terms takes in no more points. -/
private theorem volume_digits {t u : Nat} (some : t ≠ 0) (same : min t (2 ^ d) = min u (2 ^ d)) :
    volume d (digits u) = A d t.log2 := by
  by_cases eq : u = t
  · simp [A_eq, digits, eq, some]
  · have : d < digits u := lt_digits.2 (by omega)
    have : d < t.log2 + 1 := Nat.lt_succ_of_le ((Nat.le_log2 some).2 (by omega))
    simp [A_eq, volume, *]

theorem length_fewOnes (d k : Nat) : (fewOnes d k).length = A d k := by
  rw [A_eq, ← length_light]
  exact congrArg _ (rising_ext (List.pairwise_lt_range.filter _) (rising_light ..)
    (by simp [fewOnes, mem_light, Nat.lt_succ_iff]))

private theorem ball_perm (d k : Nat) : (ball d k).Perm (heavy d (k + 1)) :=
  (List.perm_ext_iff_of_nodup (List.nodup_range.filter _) (nodup_heavy ..)).2
    (by simp [mem_heavy, Nat.lt_succ_iff])

theorem length_ball (d k : Nat) : (ball d k).length = A d k := by
  rw [(ball_perm d k).length_eq, length_heavy, A_eq]

/-- Proposition 1: each function is exactly one polynomial. -/
theorem proposition_1 (d : Nat) (function : Nat → Bool) :
    ∃ f, ∀ g, (IsPoly d g ∧ ∀ x < 2 ^ d, value g x = function x) ↔ g = f := by
  obtain ⟨f, poly, right⟩ := exists_expansion d function
  refine ⟨f, fun g => ⟨fun h => ?_, fun eq => eq ▸ ⟨poly, fun x lt => (right x lt).1⟩⟩⟩
  exact eq_of_values h.1 poly fun x lt => (h.2 x lt).trans (right x lt).1.symm

/-- Lemma 1: a monomial is a term exactly when the polynomial is 1 at an odd number of points under it. -/
theorem lemma_1 {f : Poly} {m : Nat} (poly : IsPoly d f) (lt : m < 2 ^ d) :
    m ∈ f ↔ ((List.range (2 ^ d)).countP fun x => covers m x && value f x) % 2 = 1 := by
  obtain ⟨g, polyG, right⟩ := exists_expansion d (value f)
  obtain rfl := eq_of_values polyG poly fun x lt => (right x lt).1
  rw [(right m lt).2, value, List.countP_filter, beq_iff_eq]

/-- Theorem 3: an adaptive learner of degree `k` needs exactly A(d, k) queries. -/
theorem theorem_3 (d k : Nat) : IsLeast (Adaptive (lowDegree d k) none) (A d k) := by
  rw [show A d k = (lowDegree d k).termCount from A_eq d k]
  refine ⟨(oneShot_terms _).adaptive, fun n h => (Nat.pow_le_pow_iff_right (by decide : 1 < 2)).1 ?_⟩
  simpa [Family.memberCount, Family.most, volume, show (lowDegree d k).sparsity = none from rfl]
    using h.memberCount_le

/-- Theorem 2: so does a one-shot learner, and the points with at most `k` ones serve. -/
theorem theorem_2 (d k : Nat) : IsLeast (OneShot (lowDegree d k) none 0) (A d k) ∧
    Identifies (lowDegree d k) (fewOnes d k) 0 :=
  ⟨⟨A_eq d k ▸ oneShot_terms (lowDegree d k), fun n h => (theorem_3 d k).2 n h.adaptive⟩,
    identifies_of_terms fun _ hm =>
      reliable_zero.2 (List.mem_filter.2 ⟨List.mem_range.2 hm.1, decide_eq_true (hm.2.1 k rfl)⟩)⟩

/-- Lemma 2: queries identify sparsity `l` exactly when no 1 to `2 * l` terms vanish on them all. -/
theorem lemma_2 (d l : Nat) (points : List Nat) : Identifies (sparse d l) points 0 ↔
    ∀ f, IsPoly d f → f ≠ [] → (∀ x ∈ points, value f x = false) → 2 * l + 1 ≤ f.length := by
  have difference (f) : (sparse d l).Difference f ↔ IsPoly d f ∧ f ≠ [] ∧ f.length ≤ 2 * l := by
    have := @IsPoly.length_le d f
    rw [Family.Difference, sparse_apart, ← and_assoc]
    simp only [IsPoly, Family.Allows, sparse] at *; simp; grind
  simp only [identifies_iff, difference, Nat.mul_zero, List.countP_pos_iff]
  grind

/-- Lemma 3: if each 1 to `2 * l` sets have an odd cover of `d - k` elements or more, then ball `k`
identifies sparsity `l`. -/
theorem lemma_3 (covered : ∀ sets, IsPoly d sets → sets ≠ [] → sets.length ≤ 2 * l →
    ∃ x < 2 ^ d, value sets x = true ∧ d - k ≤ ones d x) : Identifies (sparse d l) (ball d k) 0 := by
  refine (lemma_2 ..).2 fun f hf nonzero vanishes => Nat.lt_of_not_le fun short => ?_
  obtain ⟨x, lt, one, large⟩ := covered f hf nonzero short
  simp [vanishes x (by simp [ball, zeros, lt]; omega)] at one

/-- Lemma 4: some set of `d - ⌊log₂ l⌋` elements or more contains an odd number of `l` given sets. -/
theorem lemma_4 {sets : Poly} (distinct : IsPoly d sets) (some : sets ≠ []) :
    ∃ x < 2 ^ d, value sets x = true ∧ d - sets.length.log2 ≤ ones d x := by
  obtain ⟨x, lt, odd, few⟩ := exists_heavy_point distinct some
  have := (Nat.le_log2 (mt List.length_eq_zero_iff.1 some)).2 few
  exact ⟨x, lt, odd, by unfold zeros at this; omega⟩

/-- Lemma 4 is tight. -/
theorem lemma_4_tight (some : l ≠ 0) (fits : l.log2 ≤ d) :
    IsLeast (WorstOddCover d l) (d - l.log2) := by
  refine ⟨worstOddCover_indicator (Nat.log2_self_le some) fits, ?_⟩
  rintro n ⟨sets, distinct, short, nonzero, small⟩
  obtain ⟨x, lt, odd, few⟩ := exists_heavy_point distinct nonzero
  have := (Nat.le_log2 some).2 (Nat.le_trans few short)
  have := small x lt odd
  unfold zeros at *; omega

/-- Theorem 4: the A(d, ⌊log₂ l⌋ + 1) points of that ball identify sparsity `l`. -/
theorem theorem_4 (d l : Nat) : Identifies (sparse d l) (ball d (l.log2 + 1)) 0 ∧
    (ball d (l.log2 + 1)).length = A d (l.log2 + 1) := by
  refine ⟨fun f g hf hg ne => ?_, length_ball ..⟩
  rw [(ball_perm ..).countP_eq]
  refine identifies_heavy (F := sparse d l) ?_ f g hf hg ne
  have := @Nat.lt_log2_self l
  rw [sparse_apart]; omega

/-- No one-shot learner does with fewer. -/
theorem one_shot_tight (some : l ≠ 0) : IsLeast (OneShot (sparse d l) none 0) (A d (l.log2 + 1)) := by
  rw [← Nat.log2_two_mul some,
    ← volume_digits (u := (sparse d l).mostApart) (by omega) (by rw [sparse_apart]; omega)]
  exact ⟨oneShot_ball (sparse d l), fun _ h => h.ball_le (sparse_full d l)⟩

/-- Proposition 5: a learner's answers must be as many as the members. -/
theorem proposition_5 (h : Adaptive (sparse d l) none n) : A (2 ^ d) l ≤ 2 ^ n := by
  have := h.memberCount_le
  rw [Family.memberCount, sparse_most, sparse_full] at this
  rw [A_eq]
  by_cases fits : l ≤ 2 ^ d
  · rwa [Nat.min_eq_left fits] at this
  · rwa [volume, if_pos (by omega)] at this ⊢

/-- An adaptive learner needs A(d, ⌊log₂(l + 1)⌋) queries. -/
theorem adaptive_lower (some : l ≠ 0) (h : Adaptive (sparse d l) none n) : A d (l + 1).log2 ≤ n := by
  have := Nat.two_pow_pos d
  rw [← volume_digits (u := (sparse d l).most + 1) (by omega) (by rw [sparse_most]; omega)]
  exact h.ball_le (sparse_full d l) (by rw [sparse_most]; omega)

/-- Theorem 5: an adaptive learner needs A(d, ⌊log₂ l⌋) queries. -/
theorem theorem_5 (some : l ≠ 0) (h : Adaptive (sparse d l) none n) : A d l.log2 ≤ n := by
  refine Nat.le_trans ?_ (adaptive_lower some h)
  have : l.log2 ≤ (l + 1).log2 :=
    (Nat.le_log2 (by omega)).2 (Nat.le_succ_of_le (Nat.log2_self_le some))
  rw [← length_ball, ← length_ball]
  simp only [ball, ← List.countP_eq_length_filter]
  exact List.countP_mono_left (by simp; omega)

/-- The proof of Theorem 5, corrected: it takes A(d, j) queries to tell apart zero and the indicators
of ball `j`. `adaptive_iff` ties `Learns` to decision trees. -/
theorem theorem_5_proof_corrected
    (h : Learns (· < 2 ^ d) n fun f => f = [] ∨ ∃ p ∈ ball d j, f = indicator d p) : A d j ≤ n :=
  length_ball d j ▸ h.must_ask (.inl rfl) (List.nodup_range.filter _) fun p hp =>
    ⟨List.mem_range.1 (List.mem_filter.1 hp).1, .inr ⟨p, hp, by simp [changed, add]⟩⟩

/-- At sparsity `2 ^ j`, A(d, j) + d − j adaptive queries suffice. -/
theorem adaptive_upper (d j : Nat) : Adaptive (sparse d (2 ^ j)) none (A d j + (d - j)) := by
  rw [A_eq, Nat.add_comm]
  exact adaptive_flats (F := sparse d _) (by rw [sparse_most]; omega) fun x lt => ⟨lt, by simp⟩

/-- At sparsity 4 that is exact. -/
theorem adaptive_four (wide : 2 ≤ d) : IsLeast (Adaptive (sparse d 4) none) (A d 2 + (d - 2)) := by
  refine ⟨adaptive_upper d 2, fun n h => A_eq d 2 ▸ h.ball_two_le (sparse_full d 4) ?_⟩
  have := Nat.pow_le_pow_right (by decide : 0 < 2) wide
  rw [sparse_most]; omega

end AnovaVerify.Thesis
