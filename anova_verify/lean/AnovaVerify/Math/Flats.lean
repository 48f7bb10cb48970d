import AnovaVerify.Math.Learns
import AnovaVerify.Math.ReedMuller
/-! After ball `j`, a polynomial of at most `2 ^ j` terms is learned with `d - j` more queries.

The proof is by induction on `d`. Write each candidate as `g + x₀ * h`. Either every candidate has
`g = 0` or `h = 0`, and one query tells which; or there are just two; or `g` has at most half of the
terms and determines the candidate. -/
namespace AnovaVerify
variable {d j : Nat} {f g : Poly} {S : Poly → Prop}

/-- Polynomials of at most `2 ^ j` terms that agree on ball `j`. -/
structure Candidates (d j : Nat) (S : Poly → Prop) : Prop where
  isPoly : ∀ f, S f → IsPoly d f
  short : ∀ f, S f → f.length ≤ 2 ^ j
  agree : ∀ f g, S f → S g → Agree d (j + 1) f g

theorem Agree.even {r : Nat} (h : Agree (d + 1) (r + 1) f g) : Agree d r (part 0 f) (part 0 g) :=
  fun x lt near => by simpa [value_even] using h (2 * x) (by omega) (by rw [zeros_even]; omega)

theorem Agree.sum {r : Nat} (h : Agree (d + 1) r f g) {x : Nat} (lt : x < 2 ^ d) (near : zeros d x < r) :
    (value (part 0 f) x ^^ value (part 1 f) x) = (value (part 0 g) x ^^ value (part 1 g) x) := by
  simpa only [value_odd] using h (2 * x + 1) (by omega) (by rwa [zeros_odd])

/-- Two candidates have `2 ^ j` terms each. Both lack the same part, or their parts are crosswise
of one length and differ. -/
theorem Candidates.pair (h : Candidates (d + 1) j S) (hf : S f) (hg : S g) (ne : f ≠ g) :
    (part 0 f = [] ∧ part 0 g = []) ∨ (part 1 f = [] ∧ part 1 g = []) ∨
    (part 0 f ≠ part 0 g ∧ (part 0 f).length + (part 0 g).length = 2 ^ j ∧
      (part 1 f).length + (part 1 g).length = 2 ^ j) := by
  have agree := h.agree f g hf hg
  have pf := (h.isPoly f hf).part; have pg := (h.isPoly g hg).part
  have := h.short f hf; have := h.short g hg; have := length_parts f; have := length_parts g
  have differ := fun even odd => ne (eq_of_parts (h.isPoly f hf) (h.isPoly g hg) even odd)
  simp only [← List.length_eq_zero_iff]
  by_cases even : part 0 f = part 0 g
  · have : Agree d (j + 1) (part 1 f) (part 1 g) := fun x lt near => by
      simpa [even] using agree.sum lt near
    have := this.two_pow_le (pf 1) (pg 1) (differ even)
    omega
  by_cases odd : part 1 f = part 1 g
  · have : Agree d (j + 1) (part 0 f) (part 0 g) := fun x lt near => by
      simpa [odd] using agree.sum lt near
    have := this.two_pow_le (pf 0) (pg 0) even
    omega
  · have : Agree d j (part 1 f) (part 1 g) := fun x lt near => by
      simpa [agree.even x lt near] using agree.sum lt (by omega)
    have := this.two_pow_le (pf 1) (pg 1) odd
    have := agree.even.two_pow_le (pf 0) (pg 0) even
    exact .inr (.inr ⟨even, by omega, by omega⟩)

/-- The induction hypothesis. -/
def FlatsHold (d : Nat) : Prop := ∀ j S, Candidates d j S → Learns (· < 2 ^ d) (d - j) S

/-- Candidates that all lack one part are learned through the other. -/
theorem Candidates.learn_lacking (h : Candidates (d + 1) j S) (ih : FlatsHold d) (b : Nat)
    (hb : b = 0 ∨ b = 1) {T : Poly → Prop} (sub : ∀ f, T f → S f ∧ part (1 - b) f = []) :
    Learns (· < 2 ^ (d + 1)) (d - j) T := by
  have same (f x) (hf : T f) : value (part b f) x = value f (2 * x + 1) := by
    have := (sub f hf).2
    rcases hb with rfl | rfl <;> simp_all [value_odd]
  refine (ih j (fun p => ∃ f, T f ∧ part b f = p) ⟨?_, ?_, ?_⟩).simulate (part b) (2 * · + 1)
    (by omega) (fun f hf => ⟨f, hf, rfl⟩) ?_ fun f x hf _ => same f x hf
  · rintro _ ⟨f, hf, rfl⟩; exact (h.isPoly f (sub f hf).1).part b
  · rintro _ ⟨f, hf, rfl⟩
    have := h.short f (sub f hf).1; have := length_parts f
    rcases hb with rfl | rfl <;> omega
  · rintro _ _ ⟨f, hf, rfl⟩ ⟨g, hg, rfl⟩ x lt near
    rw [same f x hf, same g x hg]
    exact h.agree f g (sub f hf).1 (sub g hg).1 _ (by omega) (by rwa [zeros_odd])
  · intro f g hf hg eq
    have other := (sub f hf).2.trans (sub g hg).2.symm
    have parts := eq_of_parts (h.isPoly f (sub f hf).1) (h.isPoly g (sub g hg).1)
    rcases hb with rfl | rfl
    · exact parts eq other
    · exact parts other eq

/-- If each candidate lacks a part, one query tells which. -/
theorem Candidates.learn_pure (h : Candidates (d + 1) j S) (ih : FlatsHold d)
    (pure : ∀ f, S f → part 0 f = [] ∨ part 1 f = []) : Learns (· < 2 ^ (d + 1)) (d - j + 1) S := by
  by_cases some : ∃ c, S c ∧ part 0 c ≠ []
  · obtain ⟨c, hc, nonzero⟩ := some
    obtain ⟨x, lt, one, few⟩ := exists_heavy_point ((h.isPoly c hc).part 0) nonzero
    have near : zeros d x ≤ j := (Nat.pow_le_pow_iff_right (by decide : 1 < 2)).1 (by
      have := h.short c hc; have := length_parts c; omega)
    have tells (f) (hf : S f) : (value (part 0 f) x ^^ value (part 1 f) x) = true := by
      rw [(h.agree f c hf hc).sum lt (by omega), (pure c hc).resolve_left nonzero, one]; rfl
    refine .ask (2 * x) (by omega) fun v => ?_
    cases v
    · exact h.learn_lacking ih 1 (.inr rfl) (by grind [value_even, value_nil])
    · exact h.learn_lacking ih 0 (.inl rfl) (by grind [value_even, value_nil])
  · exact (h.learn_lacking ih 1 (.inr rfl) (by grind)).mono (by omega)

/-- If the first parts differ and have half of the terms, they are candidates for `j - 1`. -/
theorem Candidates.learn_halves (h : Candidates (d + 1) (j + 1) S) (ih : FlatsHold d)
    (half : ∀ f, S f → (part 0 f).length ≤ 2 ^ j)
    (injective : ∀ f g, S f → S g → part 0 f = part 0 g → f = g) :
    Learns (· < 2 ^ (d + 1)) (d - j) S := by
  refine (ih j (fun p => ∃ f, S f ∧ part 0 f = p) ⟨?_, ?_, ?_⟩).simulate (part 0) (2 * ·)
    (by omega) (fun f hf => ⟨f, hf, rfl⟩) injective fun f x _ _ => (value_even f x).symm
  · rintro _ ⟨f, hf, rfl⟩; exact (h.isPoly f hf).part 0
  · rintro _ ⟨f, hf, rfl⟩; exact half f hf
  · rintro _ _ ⟨f, hf, rfl⟩ ⟨g, hg, rfl⟩; exact (h.agree f g hf hg).even

theorem learns_two (hf : IsPoly d f) (hg : IsPoly d g) (ne : f ≠ g) (two : ∀ p, S p → p = f ∨ p = g) :
    Learns (· < 2 ^ d) 1 S := by
  obtain ⟨x, lt, differ⟩ := exists_parting_point hf hg ne
  exact .ask x lt fun v => .done (by grind)

/-- If one candidate has both parts, there are two candidates, or all have equal parts. -/
theorem Candidates.learn_mixed (h : Candidates (d + 1) j S) (ih : FlatsHold d) (hj : j ≤ d)
    {c : Poly} (hc : S c) (even : part 0 c ≠ []) (odd : part 1 c ≠ []) :
    Learns (· < 2 ^ (d + 1)) (d + 1 - j) S := by
  have := h.short c hc; have := length_parts c
  have := List.length_pos_iff.2 even; have := List.length_pos_iff.2 odd
  have cross (f) (hf : S f) (ne : c ≠ f) :=
    ((h.pair hc hf ne).resolve_left (even ·.1)).resolve_left (odd ·.1)
  have mixed (f) (hf : S f) : part 0 f ≠ [] ∧ part 1 f ≠ [] := by
    by_cases eq : c = f
    · exact eq ▸ ⟨even, odd⟩
    · have := (cross f hf eq).2; simp only [← List.length_pos_iff]; omega
  have pair (f g) (hf : S f) (hg : S g) (ne : f ≠ g) :=
    ((h.pair hf hg ne).resolve_left ((mixed f hf).1 ·.1)).resolve_left ((mixed f hf).2 ·.1)
  by_cases one : ∀ f, S f → c = f
  · exact .done fun f g hf hg => (one f hf).symm.trans (one g hg)
  obtain ⟨f, hf, cf⟩ : ∃ f, S f ∧ c ≠ f := by simpa using one
  by_cases two : ∀ g, S g → g = c ∨ g = f
  · exact (learns_two (h.isPoly c hc) (h.isPoly f hf) cf two).mono (by omega)
  obtain ⟨g, hg, gc, gf⟩ : ∃ g, S g ∧ g ≠ c ∧ g ≠ f := by simpa using two
  have := (pair c f hc hf cf).2; have := (pair g c hg hc gc).2; have := (pair g f hg hf gf).2
  obtain _ | j := j; omega
  refine (h.learn_halves ih (fun p hp => ?_) fun p q hp hq eq => ?_).mono (by omega)
  · by_cases eq : c = p
    · subst eq; omega
    · have := (cross p hp eq).2; omega
  · exact Classical.byContradiction fun ne => (pair p q hp hq ne).1 eq

theorem Candidates.learn_whole (h : Candidates d j S) (hj : d ≤ j) {n : Nat} :
    Learns (· < 2 ^ d) n S :=
  .done fun f g hf hg => Classical.byContradiction fun ne => by
    obtain ⟨x, lt, differ⟩ := exists_parting_point (h.isPoly f hf) (h.isPoly g hg) ne
    exact differ (h.agree f g hf hg x lt (by have := zeros_le d x; omega))

theorem flatsHold (d : Nat) : FlatsHold d := by
  induction d with
  | zero => exact fun j S h => h.learn_whole (by omega)
  | succ d ih =>
    intro j S h
    by_cases hj : d + 1 ≤ j; exact h.learn_whole hj
    by_cases pure : ∀ f, S f → part 0 f = [] ∨ part 1 f = []
    · exact (h.learn_pure ih pure).mono (by omega)
    · obtain ⟨c, hc, even, odd⟩ : ∃ c, S c ∧ part 0 c ≠ [] ∧ part 1 c ≠ [] := by simpa using pure
      exact h.learn_mixed ih (by omega) hc even odd

theorem adaptive_flats {F : Family} {allowed : Option (List Nat)} (short : F.most ≤ 2 ^ j)
    (usable : ∀ x < 2 ^ F.d, Usable F.d allowed x) :
    Adaptive F allowed (F.d - j + volume F.d (j + 1)) := by
  rw [adaptive_iff, ← length_heavy]
  refine .widen (.after _ (fun x hx => (mem_heavy.1 hx).1) fun c _ => flatsHold _ _ _ ?_) usable
  refine ⟨fun f hf => hf.1.isPoly, fun f hf => Nat.le_trans hf.1.length_le short, ?_⟩
  intro f g hf hg x lt near
  rw [hf.2 x (mem_heavy.2 ⟨lt, near⟩), hg.2 x (mem_heavy.2 ⟨lt, near⟩)]

end AnovaVerify
