import AnovaVerify.Math.Poly
/-! A polynomial with few terms is 1 at a point with few zeros. -/
namespace AnovaVerify
variable {d : Nat} {f g : Poly}

/-- Write `f` as `g + x₀ * h`. Then `part 0 f` is `g`, and `part 1 f` is `h`. -/
def part (b : Nat) (f : Poly) : Poly := (f.filter (· % 2 = b)).map (· / 2)

theorem length_parts (f : Poly) : (part 0 f).length + (part 1 f).length = f.length := by
  induction f with
  | nil => rfl
  | cons m f ih => rcases Nat.mod_two_eq_zero_or_one m with e | e <;> simp_all [part] <;> omega

theorem IsPoly.part (hf : IsPoly (d + 1) f) (b : Nat) : IsPoly d (part b f) := by
  constructor
  · refine List.pairwise_map.2 ((hf.1.filter _).imp_of_mem fun ha hb lt => ?_)
    simp only [List.mem_filter, decide_eq_true_eq] at ha hb; omega
  · simp only [AnovaVerify.part, List.mem_map, List.mem_filter]
    rintro _ ⟨m, ⟨hm, _⟩, rfl⟩
    have := hf.2 m hm; omega

theorem eq_of_parts (hf : IsPoly d f) (hg : IsPoly d g) (even : part 0 f = part 0 g)
    (odd : part 1 f = part 1 g) : f = g := by
  have mem (f : Poly) (m : Nat) : m ∈ f ↔ m / 2 ∈ part (m % 2) f := by
    simp only [part, List.mem_map, List.mem_filter, decide_eq_true_eq]
    exact ⟨fun h => ⟨m, ⟨h, rfl⟩, rfl⟩, fun ⟨a, ⟨h, _⟩, _⟩ => (by omega : a = m) ▸ h⟩
  refine rising_ext hf.1 hg.1 fun m => ?_
  rw [mem f, mem g]
  rcases Nat.mod_two_eq_zero_or_one m with e | e <;> simp [e, even, odd]

theorem value_even (f : Poly) (x : Nat) : value f (2 * x) = value (part 0 f) x := by
  induction f with
  | nil => rfl
  | cons m f ih =>
    rcases Nat.mod_two_eq_zero_or_one m with e | e <;>
      simp [part, value_cons, ih, e, covers_low (2 * x)]

theorem value_odd (f : Poly) (x : Nat) :
    value f (2 * x + 1) = (value (part 0 f) x ^^ value (part 1 f) x) := by
  have half : (2 * x + 1) / 2 = x := by omega
  induction f with
  | nil => rfl
  | cons m f ih =>
    rcases Nat.mod_two_eq_zero_or_one m with e | e <;>
      simp [part, value_cons, ih, e, covers_low (2 * x + 1), half] <;> grind

/-- A nonzero polynomial is 1 at a point with `z` zeros, where `2 ^ z` is at most its length. -/
theorem exists_heavy_point (hf : IsPoly d f) (nonzero : f ≠ []) :
    ∃ x < 2 ^ d, value f x = true ∧ 2 ^ zeros d x ≤ f.length := by
  induction d generalizing f with
  | zero =>
    obtain _ | ⟨m, f⟩ := f; contradiction
    exact ⟨m, hf.2 m (by simp), value_first hf.1, by simp⟩
  | succ d ih =>
    have total := length_parts f
    -- A part that is alone keeps its point. Otherwise the shorter part may pay for one more zero.
    have alone (b) (other : part (1 - b) f = []) (hb : b = 0 ∨ b = 1) :
        ∃ x < 2 ^ (d + 1), value f x = true ∧ 2 ^ zeros (d + 1) x ≤ f.length := by
      obtain ⟨x, lt, one, few⟩ := ih (hf.part b) (by grind [List.length_eq_zero_iff])
      exact ⟨2 * x + 1, by omega, by grind [value_odd, value_nil], by grind [zeros_odd]⟩
    have shorter (b) (some : part b f ≠ []) (half : 2 * (part b f).length ≤ f.length)
        (hb : b = 0 ∨ b = 1) :
        ∃ x < 2 ^ (d + 1), value f x = true ∧ 2 ^ zeros (d + 1) x ≤ f.length := by
      obtain ⟨x, lt, one, few⟩ := ih (hf.part b) some
      cases h : value (part 0 f) x
      · exact ⟨2 * x + 1, by omega, by grind [value_odd], by rw [zeros_odd]; omega⟩
      · exact ⟨2 * x, by omega, by rw [value_even, h], by rw [zeros_even]; omega⟩
    by_cases h0 : part 0 f = []; exact alone 1 h0 (.inr rfl)
    by_cases h1 : part 1 f = []; exact alone 0 h1 (.inl rfl)
    by_cases (part 0 f).length ≤ (part 1 f).length
    · exact shorter 0 h0 (by omega) (.inl rfl)
    · exact shorter 1 h1 (by omega) (.inr rfl)

theorem exists_parting_point (hf : IsPoly d f) (hg : IsPoly d g) (ne : f ≠ g) :
    ∃ x < 2 ^ d, value f x ≠ value g x := by
  obtain ⟨x, lt, one, _⟩ := exists_heavy_point (hf.add hg) (mt eq_of_add_eq_nil ne)
  exact ⟨x, lt, by simpa [value_add] using one⟩

/-- `f` and `g` have the same values at the points with fewer than `r` zeros. -/
def Agree (d r : Nat) (f g : Poly) : Prop := ∀ x < 2 ^ d, zeros d x < r → value f x = value g x

/-- The distance of the Reed-Muller code. -/
theorem Agree.two_pow_le {r : Nat} (h : Agree d r f g) (hf : IsPoly d f) (hg : IsPoly d g)
    (ne : f ≠ g) : 2 ^ r ≤ f.length + g.length := by
  obtain ⟨x, lt, one, few⟩ := exists_heavy_point (hf.add hg) (mt eq_of_add_eq_nil ne)
  have far : r ≤ zeros d x := Nat.le_of_not_lt fun near => by
    simp [value_add, h x lt near] at one
  have := Nat.pow_le_pow_right (by decide : 0 < 2) far
  have := length_add_le f g
  omega

theorem isPoly_nil (d : Nat) : IsPoly d [] := by simp [IsPoly]

theorem BallWeight.two_pow_le {k n : Nat} (h : BallWeight d k n) : 2 ^ (k + 1) ≤ n := by
  obtain ⟨f, hf, nonzero, rfl, vanishes⟩ := h
  exact Agree.two_pow_le (fun x lt near => vanishes x lt (by omega)) hf (isPoly_nil d) nonzero

theorem BallWeight.le_two_pow {k n : Nat} (h : BallWeight d k n) : n ≤ 2 ^ d := by
  obtain ⟨f, hf, _, rfl, _⟩ := h
  exact hf.length_le

theorem ballWeight_indicator {k z : Nat} (outside : k < z) (hz : z ≤ d) : BallWeight d k (2 ^ z) := by
  obtain ⟨p, lt, rfl⟩ := exists_zeros hz
  refine ⟨_, isPoly_indicator lt, indicator_ne_nil d p, length_indicator d p, fun x hx near => ?_⟩
  rw [value_indicator lt hx]; grind

theorem worstOddCover_indicator {most z : Nat} (short : 2 ^ z ≤ most) (hz : z ≤ d) :
    WorstOddCover d most (d - z) := by
  obtain ⟨p, lt, rfl⟩ := exists_zeros hz
  refine ⟨_, isPoly_indicator lt, length_indicator d p ▸ short, indicator_ne_nil d p, fun x hx one => ?_⟩
  obtain rfl : x = p := by simpa [value_indicator lt hx] using one
  have := ones_le d x
  unfold zeros; omega

end AnovaVerify
