import AnovaVerify.Math.Family
import AnovaVerify.Math.ReedMuller
/-! Sets of queries that identify a family, and points that each such set holds. -/
namespace AnovaVerify
variable {F : Family} {points : List Nat} {errors n : Nat} {allowed : Option (List Nat)} {f : Poly}

/-- The point is listed more than `2 * errors` times. -/
def Reliable (points : List Nat) (errors x : Nat) : Prop := 2 * errors < points.count x

theorem reliable_zero {x : Nat} : Reliable points 0 x ↔ x ∈ points := List.count_pos_iff

theorem identifies_of_reliable
    (h : ∀ f, F.Difference f → ∃ x, Reliable points errors x ∧ value f x = true) :
    Identifies F points errors :=
  identifies_iff.2 fun f hf =>
    have ⟨x, often, one⟩ := h f hf
    Nat.lt_of_lt_of_le often (List.countP_mono_left fun y _ eq => by rwa [eq_of_beq eq])

theorem identifies_of_terms (h : ∀ m, F.Allows m → Reliable points errors m) :
    Identifies F points errors :=
  identifies_of_reliable fun
    | [], hf => (hf.2.2.1 rfl).elim
    | m :: _, hf => ⟨m, h m (hf.2.1 m List.mem_cons_self), value_first hf.1⟩

/-- A nonzero polynomial of degree at most `k` is 1 at a point with at most `k` zeros. -/
theorem exists_point_of_degree {d k : Nat} (hf : IsPoly d f) (nonzero : f ≠ [])
    (low : ∀ m ∈ f, ones d m ≤ k) : ∃ x < 2 ^ d, value f x = true ∧ zeros d x ≤ k := by
  induction d generalizing f k with
  | zero =>
    obtain ⟨x, lt, one, _⟩ := exists_heavy_point hf nonzero
    exact ⟨x, lt, one, by simp⟩
  | succ d ih =>
    have lower (b m) (hm : m ∈ part b f) : ones d m + b ≤ k := by
      simp only [part, List.mem_map, List.mem_filter, decide_eq_true_eq] at hm
      obtain ⟨m, ⟨hm, rfl⟩, rfl⟩ := hm
      exact ones_low d m ▸ low m hm
    by_cases odd : part 1 f = []
    · obtain ⟨x, lt, one, few⟩ := ih (hf.part 0)
        (by have := length_parts f; grind [List.length_eq_zero_iff]) (lower 0)
      exact ⟨2 * x + 1, by omega, by simp [value_odd, one, odd], by rwa [zeros_odd]⟩
    · obtain ⟨m, hm⟩ := List.exists_mem_of_ne_nil _ odd
      have := lower 1 m hm
      obtain ⟨x, lt, one, few⟩ := ih (k := k - 1) (hf.part 1) odd fun m hm => by
        have := lower 1 m hm; omega
      cases h : value (part 0 f) x
      · exact ⟨2 * x + 1, by omega, by simp [value_odd, one, h], by rw [zeros_odd]; omega⟩
      · exact ⟨2 * x, by omega, by rw [value_even, h], by rw [zeros_even]; omega⟩

theorem identifies_of_opposite_terms (unlisted : F.monomials = none)
    (h : ∀ m, F.Allows m → Reliable points errors (m ^^^ (2 ^ F.d - 1))) :
    Identifies F points errors := by
  refine identifies_of_reliable fun f hf => ?_
  obtain ⟨x, lt, one, few⟩ := exists_point_of_degree (k := F.degree.getD F.d) hf.isPoly hf.2.2.1
    fun m hm => by have := (hf.2.1 m hm).2.1; have := ones_le F.d m; cases h : F.degree <;> simp_all
  refine ⟨x, xor_xor_cancel x _ ▸ h _ ⟨xor_top_lt lt, fun k hk => ?_, by simp [unlisted]⟩, one⟩
  rw [Option.mem_def.1 hk] at few
  rwa [ones_xor_top]

theorem identifies_heavy {r : Nat} (enough : F.mostApart < 2 ^ r) : Identifies F (heavy F.d r) 0 := by
  refine identifies_of_reliable fun f hf => ?_
  obtain ⟨x, lt, one, few⟩ := exists_heavy_point hf.isPoly hf.2.2.1
  refine ⟨x, reliable_zero.2 (mem_heavy.2 ⟨lt, ?_⟩), one⟩
  exact (Nat.pow_lt_pow_iff_right (by decide : 1 < 2)).1 (by have := hf.2.2.2; omega)

theorem oneShot_terms (F : Family) : OneShot F none 0 F.termCount :=
  ⟨F.terms, nodup_of_rising F.rising_terms, fun _ hx => ⟨(Family.mem_terms.1 hx).1, by simp⟩,
    F.length_terms, identifies_of_terms fun _ hm => reliable_zero.2 (Family.mem_terms.2 hm)⟩

theorem oneShot_ball (F : Family) : OneShot F none 0 (volume F.d (digits F.mostApart)) :=
  ⟨_, nodup_heavy .., fun _ hx => ⟨(mem_heavy.1 hx).1, by simp⟩, length_heavy ..,
    identifies_heavy (Nat.lt_of_not_le fun le => Nat.lt_irrefl _ (lt_digits.2 le))⟩

/-- A plan holds the point of each indicator that is a difference. -/
theorem OneShot.ball_le (h : OneShot F allowed errors n) (full : F.termCount = 2 ^ F.d) :
    volume F.d (digits F.mostApart) ≤ n := by
  obtain ⟨points, _, usable, rfl, identifies⟩ := h
  rw [← length_heavy]
  refine (nodup_heavy ..).length_le_of_subset fun p hp => ?_
  obtain ⟨lt, few⟩ := mem_heavy.1 hp
  have poly := isPoly_indicator lt
  have often := identifies_iff.1 identifies _ ⟨poly.1, fun m hm => F.allows_of_full full (poly.2 m hm),
    indicator_ne_nil _ _, length_indicator .. ▸ lt_digits.1 few⟩
  obtain ⟨x, hx, one⟩ := List.countP_pos_iff.1 (Nat.zero_lt_of_lt often)
  rw [value_indicator lt (usable x hx).1] at one
  rwa [← eq_of_beq one]

end AnovaVerify
