import AnovaVerify.Math.Learns
/-! Points that a learner must ask, because a member changed there alone is a member. -/
namespace AnovaVerify
variable {d n : Nat} {S : Poly → Prop} {c : Poly}

theorem value_changed {p x : Nat} (hp : p < 2 ^ d) (hx : x < 2 ^ d) :
    value (changed d c p) x = (value c x ^^ (x == p)) := by
  rw [changed, value_add, value_indicator hp hx]

theorem changed_ne {p : Nat} (hp : p < 2 ^ d) : changed d c p ≠ c := fun eq => by
  simpa [eq] using value_changed (c := c) hp hp

theorem Learns.must_ask (h : Learns (· < 2 ^ d) n S) (hc : S c) {points : List Nat}
    (nodup : points.Nodup) (near : ∀ p ∈ points, p < 2 ^ d ∧ S (changed d c p)) :
    points.length ≤ n := by
  rw [← List.length_map (changed d c)]
  refine h.disjoint_le hc ?_ (List.pairwise_map.2 (nodup.imp_of_mem fun hp hq ne x hx => ?_))
  · exact List.forall_mem_map.2 fun p hp => ⟨(near p hp).2, changed_ne (near p hp).1⟩
  · rw [value_changed (near _ hp).1 hx, value_changed (near _ hq).1 hx]; grind

/-- The adversary follows `c` until the last of `points` is asked, and then changes it there. -/
theorem Learns.must_ask_further (h : Learns (· < 2 ^ d) n S) (hc : S c) {points : List Nat} {k : Nat}
    (nodup : points.Nodup) (some : points ≠ [])
    (near : ∀ p ∈ points, p < 2 ^ d ∧ S (changed d c p) ∧ ∃ further : List Nat,
      further.Nodup ∧ k ≤ further.length ∧
        ∀ q ∈ further, q < 2 ^ d ∧ q ∉ points ∧ S (changed d (changed d c p) q)) :
    points.length + k ≤ n := by
  induction h generalizing points k with
  | done one =>
    obtain ⟨p, hp⟩ := List.exists_mem_of_ne_nil _ some
    exact (changed_ne (near p hp).1 (one _ _ (near p hp).2.1 hc)).elim
  | @ask n S x hx next ih =>
    have keep {f p} (hp : p < 2 ^ d) (ne : x ≠ p) : value (changed d f p) x = value f x := by
      simp [value_changed hp hx, beq_false_of_ne ne]
    by_cases asked : x ∈ points
    · have := List.length_erase_of_mem asked
      have := List.length_pos_of_mem asked
      by_cases last : points.erase x = []
      · obtain ⟨_, hcx, further, distinct, many, far⟩ := near x asked
        have := (next _).must_ask (c := changed d c x) ⟨hcx, rfl⟩ distinct fun q hq =>
          have ⟨lt, fresh, member⟩ := far q hq
          ⟨lt, member, keep lt fun eq => fresh (eq ▸ asked)⟩
        have := List.length_eq_zero_iff.2 last
        omega
      · suffices (points.erase x).length + k ≤ n by omega
        refine ih _ ⟨hc, rfl⟩ (nodup.erase x) last fun p hp => ?_
        obtain ⟨ne, hp⟩ := nodup.mem_erase_iff.1 hp
        obtain ⟨lt, member, further, distinct, many, far⟩ := near p hp
        refine ⟨lt, ⟨member, keep lt ne.symm⟩, further, distinct, many, fun q hq => ?_⟩
        obtain ⟨ltq, fresh, member⟩ := far q hq
        exact ⟨ltq, mt List.mem_of_mem_erase fresh, member,
          (keep ltq fun eq => fresh (eq ▸ asked)).trans (keep lt ne.symm)⟩
    · suffices points.length + (k - 1) ≤ n by omega
      refine ih _ ⟨hc, rfl⟩ nodup some fun p hp => ?_
      have ne : x ≠ p := fun eq => asked (eq ▸ hp)
      obtain ⟨lt, member, further, distinct, many, far⟩ := near p hp
      have := List.le_length_erase (a := x) (l := further)
      refine ⟨lt, ⟨member, keep lt ne⟩, further.erase x, distinct.erase x, by omega, fun q hq => ?_⟩
      obtain ⟨neq, hq⟩ := distinct.mem_erase_iff.1 hq
      obtain ⟨ltq, fresh, member⟩ := far q hq
      exact ⟨ltq, fresh, member, (keep ltq neq.symm).trans (keep lt ne)⟩

variable {F : Family} {allowed : Option (List Nat)}

theorem Adaptive.learns (h : Adaptive F allowed n) : Learns (· < 2 ^ F.d) n F.Member :=
  (adaptive_iff.1 h).widen fun _ => And.left

/-- Two indicators share the terms of the indicator of any point that covers both of theirs. -/
theorem length_changed_indicator {p q top : Nat} (ht : top < 2 ^ d) (hp : covers top p)
    (hq : covers top q) :
    (changed d (indicator d p) q).length + 2 * 2 ^ zeros d top ≤ 2 ^ zeros d p + 2 ^ zeros d q := by
  have ltp := Nat.lt_of_le_of_lt (le_of_covers hp) ht
  have ltq := Nat.lt_of_le_of_lt (le_of_covers hq) ht
  simp only [← length_indicator]
  refine length_add_shared (isPoly_indicator ltp).1 (isPoly_indicator ltq).1
    (nodup_of_rising (isPoly_indicator ht).1) fun m hm => ?_
  obtain ⟨lt, above⟩ := (mem_indicator ht).1 hm
  exact ⟨(mem_indicator ltp).2 ⟨lt, covers_trans above hp⟩,
    (mem_indicator ltq).2 ⟨lt, covers_trans above hq⟩⟩

theorem zeros_top (d : Nat) : zeros d (2 ^ d - 1) = 0 := zeros_two_pow_sub d 0 (Nat.zero_le d)

theorem top_lt (d : Nat) : 2 ^ d - 1 < 2 ^ d := Nat.sub_lt (Nat.two_pow_pos d) (by decide)

/-- Given the product of all variables, a learner must ask each point with `2 ^ zeros ≤ l + 1`. -/
theorem Adaptive.ball_le (h : Adaptive F allowed n) (full : F.termCount = 2 ^ F.d) (some : 1 ≤ F.most) :
    volume F.d (digits (F.most + 1)) ≤ n := by
  have centre := isPoly_indicator (top_lt F.d)
  rw [← length_heavy]
  refine h.learns.must_ask (F.member_of_full full centre (by simpa [length_indicator, zeros_top]))
    (nodup_heavy ..) fun p hp => ?_
  obtain ⟨lt, few⟩ := mem_heavy.1 hp
  refine ⟨lt, F.member_of_full full (centre.add (isPoly_indicator lt)) ?_⟩
  have := length_changed_indicator (top_lt F.d) (covers_self _) (covers_top lt)
  rw [zeros_top] at this; rw [lt_digits] at few; omega

theorem zeros_clear {p i : Nat} (hi : i < d) (set : p.testBit i) :
    zeros d (p ^^^ 2 ^ i) = zeros d p + 1 := by
  have : ones d (p ^^^ 2 ^ i) + 1 = ones d p := by
    induction d with
    | zero => omega
    | succ d ih =>
      rw [ones_top, ones_top]
      by_cases eq : i = d
      · rw [ones_congr (y := p) fun j hj => by simp [Nat.testBit_two_pow_of_ne (by omega : i ≠ j)]]
        simp [← eq, set]
      · simp [Nat.testBit_two_pow_of_ne eq, ← ih (by omega)]; omega
  have := ones_le d p
  unfold zeros; omega

/-- The indicator of a point with two zeros stays within 4 terms if changed at `2 * d - 1` points. -/
theorem further_of_two_zeros {p : Nat} (lt : p < 2 ^ d) (two : zeros d p = 2) :
    ∃ further : List Nat, further.Nodup ∧ volume d 2 + (d - 2) ≤ further.length ∧
      ∀ q ∈ further, q < 2 ^ d ∧ zeros d q ≠ 2 ∧ (changed d (indicator d p) q).length ≤ 4 := by
  let below := ((List.range d).filter p.testBit).map (p ^^^ 2 ^ ·)
  have three (q) (hq : q ∈ below) : zeros d q = 3 ∧ covers p q := by
    simp only [below, List.mem_map, List.mem_filter, List.mem_range] at hq
    obtain ⟨i, ⟨hi, set⟩, rfl⟩ := hq
    exact ⟨by rw [zeros_clear hi set, two], covers_iff.2 (by grind)⟩
  refine ⟨heavy d 2 ++ below, List.nodup_append.2 ⟨nodup_heavy .., ?_, ?_⟩, ?_, fun q hq => ?_⟩
  · refine nodup_map (List.nodup_range.filter _) fun i _ j _ eq => ?_
    have := congrArg (·.testBit i) eq
    simp [Nat.testBit_two_pow] at this; grind
  · rintro q hq _ hq' rfl
    have := (mem_heavy.1 hq).2; have := (three q hq').1; omega
  · simp [below, length_heavy, ← List.countP_eq_length_filter]
    unfold zeros ones at two; omega
  · rcases List.mem_append.1 hq with hq | hq
    · obtain ⟨ltq, few⟩ := mem_heavy.1 hq
      have := length_changed_indicator (top_lt d) (covers_top lt) (covers_top ltq)
      have : 2 ^ zeros d q ≤ 2 ^ 1 := Nat.pow_le_pow_right (by decide) (by omega)
      simp only [zeros_top, two] at *; omega
    · obtain ⟨three, under⟩ := three q hq
      have := length_changed_indicator lt (covers_self p) under
      have := le_of_covers under
      simp only [two, three] at *; omega

/-- At sparsity 4 a learner must ask ball 2, and `d - 2` points more. -/
theorem Adaptive.ball_two_le (h : Adaptive F allowed n) (full : F.termCount = 2 ^ F.d)
    (four : 4 ≤ F.most) : volume F.d 3 + (F.d - 2) ≤ n := by
  have wide : 2 ≤ F.d := (Nat.pow_le_pow_iff_right (by decide : 1 < 2)).1 (by
    have : F.most ≤ F.termCount := Nat.min_le_right ..
    omega)
  let points := (heavy F.d 3).filter (zeros F.d · = 2)
  have mem {p} : p ∈ points ↔ p < 2 ^ F.d ∧ zeros F.d p = 2 := by simp [points, mem_heavy]; omega
  have total : volume F.d 3 ≤ points.length + volume F.d 2 := by
    rw [← length_heavy, ← length_heavy, ← List.length_append]
    exact (nodup_heavy ..).length_le_of_subset fun p => by simp only [List.mem_append, mem, mem_heavy]; omega
  suffices points.length + (volume F.d 2 + (F.d - 2)) ≤ n by omega
  refine h.learns.must_ask_further F.member_nil ((nodup_heavy ..).filter _)
    ((exists_zeros wide).elim fun _ hp => List.ne_nil_of_mem (mem.2 hp)) fun p hp => ?_
  obtain ⟨lt, two⟩ := mem.1 hp
  obtain ⟨further, nodup, many, short⟩ := further_of_two_zeros lt two
  rw [show changed F.d [] p = indicator F.d p by simp [changed, add]]
  refine ⟨lt, F.member_of_full full (isPoly_indicator lt) (by rwa [length_indicator, two]),
    further, nodup, many, fun q hq => ?_⟩
  obtain ⟨ltq, other, short⟩ := short q hq
  exact ⟨ltq, fun hq => other (mem.1 hq).2,
    F.member_of_full full ((isPoly_indicator lt).add (isPoly_indicator ltq)) (by omega)⟩

end AnovaVerify
