import AnovaVerify.Proofs.NoCode.Case
/-! An even code has a matrix of checks that holds the units.

Choose places `Q` greedily, so that each vector is a word plus one sum of the units at `Q`. The
column of a place says which of those units that takes for its own unit. -/
namespace AnovaVerify.NoCode
variable {n k distance : Nat} {W Q : List Nat}

/-- The words, plus each sum of the vectors `Q`. -/
def span (W : List Nat) : List Nat → List Nat
  | [] => W
  | v :: Q => span W Q ++ (span W Q).map (v ^^^ ·)

def Independent (W : List Nat) : List Nat → Prop
  | [] => True
  | v :: Q => v ∉ span W Q ∧ Independent W Q

theorem length_span (W Q : List Nat) : (span W Q).length = W.length * 2 ^ Q.length := by
  induction Q <;> simp [span, *]; grind

theorem mem_span_cons {x v : Nat} : x ∈ span W (v :: Q) ↔ x ∈ span W Q ∨ v ^^^ x ∈ span W Q := by
  simp only [span, List.mem_append, List.mem_map]
  exact or_congr_right ⟨fun ⟨_, h, eq⟩ => by rwa [← eq, xor_cancel], fun h => ⟨_, h, xor_cancel v x⟩⟩

theorem mem_span {x : Nat} : x ∈ span W Q ↔ ∃ y < 2 ^ Q.length, x ^^^ linearMap Q y ∈ W := by
  induction Q generalizing x with
  | nil => simp [span, linearMap]
  | cons v Q ih =>
    have turn (z) : v ^^^ x ^^^ z = x ^^^ (v ^^^ z) := by ac_rfl
    simp only [mem_span_cons, ih, linearMap, List.length_cons, turn]
    constructor
    · rintro (⟨y, lt, h⟩ | ⟨y, lt, h⟩)
      · exact ⟨2 * y, by omega, by simpa⟩
      · exact ⟨2 * y + 1, by omega, by simpa [show (2 * y + 1) / 2 = y by omega]⟩
    · rintro ⟨y, lt, h⟩
      split at h
      · exact .inr ⟨y / 2, by omega, h⟩
      · exact .inl ⟨y / 2, by omega, by simpa using h⟩

theorem Independent.subspace (free : Independent W Q) (h : Subspace W) : Subspace (span W Q) := by
  induction Q with
  | nil => exact h
  | cons v Q ih =>
    have old := ih free.2
    refine ⟨List.nodup_append.2 ⟨old.nodup, nodup_shift old.nodup v, ?_⟩, List.mem_append_left _ old.zero, ?_⟩
    · rintro _ ha _ hb rfl
      obtain ⟨b, spanned, rfl⟩ := List.mem_map.1 hb
      exact free.1 (xor_xor_cancel v b ▸ old.closed _ ha b spanned)
    · simp only [mem_span_cons]
      have turn (x y) : x ^^^ (v ^^^ y) = v ^^^ (x ^^^ y) := by ac_rfl
      rintro x (hx | hx) y (hy | hy) <;> have sum := old.closed _ hx _ hy
      · exact .inl sum
      · exact .inr (turn x y ▸ sum)
      · exact .inr (Nat.xor_assoc .. ▸ sum)
      · rw [Nat.xor_assoc, turn x, xor_cancel] at sum; exact .inl sum

theorem Independent.eq_zero (free : Independent W Q) {y : Nat} (small : y < 2 ^ Q.length)
    (word : linearMap Q y ∈ W) : y = 0 := by
  induction Q generalizing y with
  | nil => simpa using small
  | cons v Q ih =>
    rw [List.length_cons] at small
    rw [linearMap] at word; split at word
    · exact (free.1 (mem_span.2 ⟨y / 2, by omega, word⟩)).elim
    · have := ih free.2 (y := y / 2) (by omega) (by simpa using word); omega

theorem Independent.grow (free : Independent W Q) (h : Subspace W) (vectors : List Nat) :
    ∃ more ⊆ vectors, Independent W (more ++ Q) ∧ span W Q ⊆ span W (more ++ Q) ∧ vectors ⊆ span W (more ++ Q) := by
  induction vectors with
  | nil => exact ⟨[], by simp, free, by simp⟩
  | cons v vectors ih =>
    obtain ⟨more, sub, free, keeps, spans⟩ := ih
    by_cases old : v ∈ span W (more ++ Q)
    · exact ⟨more, List.subset_cons_of_subset v sub, free, keeps, List.cons_subset.2 ⟨old, spans⟩⟩
    · exact ⟨v :: more, List.cons_subset_cons v sub, ⟨old, free⟩, List.subset_append_of_subset_left _ keeps,
        List.cons_subset.2 ⟨mem_span_cons.2 (.inr (by simpa using (free.subspace h).zero)),
          List.subset_append_of_subset_left _ spans⟩⟩

/-- `Q` are the units at some places, and with the words they span each unit in one way. -/
structure CheckPlaces (n : Nat) (W Q : List Nat) : Prop where
  units : ∀ v ∈ Q, ∃ p < n, v = 2 ^ p
  free : Independent W Q
  spans : ∀ p < n, 2 ^ p ∈ span W Q

theorem CheckPlaces.length_eq (places : CheckPlaces n W Q) (code : IsCode n k distance W) : Q.length = n - k := by
  have subspace := places.free.subspace (subspace_of code)
  have small (Q : List Nat) (units : ∀ v ∈ Q, ∃ p < n, v = 2 ^ p) : ∀ x ∈ span W Q, x < 2 ^ n := by
    induction Q with
    | nil => exact code.small
    | cons v Q ih =>
      obtain ⟨⟨p, lt, rfl⟩, others⟩ := List.forall_mem_cons.1 units
      exact List.forall_mem_append.2 ⟨ih others, List.forall_mem_map.2 fun x hx =>
        Nat.xor_lt_two_pow (Nat.pow_lt_pow_right (by decide) lt) (ih others x hx)⟩
  have all := (List.perm_ext_iff_of_nodup subspace.nodup (List.nodup_range (n := 2 ^ n))).2 fun x =>
    ⟨fun hx => List.mem_range.2 (small Q places.units x hx), fun hx => by_units (List.mem_range.1 hx)
      subspace.zero (fun p lt _ => places.spans p lt) fun a b ha => subspace.closed a ha b⟩
  have size := all.length_eq
  rw [length_span, code.size, List.length_range, ← Nat.pow_add, Nat.pow_right_inj (by decide)] at size
  omega

theorem dot_two_pow {p u : Nat} (lt : p < n) : dot n (2 ^ p) u = u.testBit p := by
  have : 2 ^ p &&& u = if u.testBit p then 2 ^ p else 0 :=
    Nat.eq_of_testBit_eq fun i => by split <;> simp [Nat.testBit_two_pow] <;> grind
  cases h : u.testBit p <;> simp [dot, this, h, ones_nil, ones_two_pow, lt]

theorem ones_xor_unit (n p x : Nat) : ones n (2 ^ p ^^^ x) ≤ ones n x + 1 := by
  have := ones_xor_outside n (2 ^ p) x
  have := ones_split n x (2 ^ p)
  have := ones_two_pow n p
  grind

/-- The columns form a matrix, in which those at the ones of the dual word `u` are outer. -/
theorem CheckPlaces.matrix (places : CheckPlaces n W Q) (code : IsCode n k distance W) (far : 4 ≤ distance)
    (even : ∀ x ∈ W, ones n x % 2 = 0) {S : Shape} (shape : S = ⟨n, Q.length, ones n u, distance⟩)
    (dual : ∀ x ∈ W, dot n x u = false) (last : ∀ i (_ : i < Q.length), dot n Q[i] u = S.outer (2 ^ i)) :
    ∃ M, S.Matrix M ∧ S.units ⊆ M := by
  obtain ⟨column, solves⟩ : ∃ column : Nat → Nat, ∀ p < n,
      column p < 2 ^ Q.length ∧ 2 ^ p ^^^ linearMap Q (column p) ∈ W :=
    Classical.skolem (p := fun p y => p < n → y < 2 ^ Q.length ∧ 2 ^ p ^^^ linearMap Q y ∈ W) |>.1 fun p =>
      if lt : p < n then (mem_span.1 (places.spans p lt)).imp fun _ h _ => h else ⟨0, (absurd · lt)⟩
  have sum {a b y z} (ha : a ^^^ linearMap Q y ∈ W) (hb : b ^^^ linearMap Q z ∈ W) :
      a ^^^ b ^^^ linearMap Q (y ^^^ z) ∈ W := by
    rw [linearMap_xor, show a ^^^ b ^^^ (linearMap Q y ^^^ linearMap Q z) =
      a ^^^ linearMap Q y ^^^ (b ^^^ linearMap Q z) by ac_rfl]
    exact code.closed _ ha _ hb
  -- No light vector that is zero at `p` has the column of `p` as its syndrome.
  have light {p x} (lt : p < n) (clear : x.testBit p = false) (few : ones n x + 1 < distance)
      (h : x ^^^ linearMap Q (column p) ∈ W) : False := by
    have word : 2 ^ p ^^^ x ∈ W := by simpa using sum (solves p lt).2 h
    have := code.heavy _ word fun zero => by simp [← xor_zero_iff.1 zero] at clear
    have := ones_xor_unit n p x; omega
  have read {f g} (hf : Additive f) (hg : Additive g) (vanishes : ∀ x ∈ W, f x = false)
      (units : ∀ i (_ : i < Q.length), f Q[i] = g (2 ^ i)) {p} (lt : p < n) : g (column p) = f (2 ^ p) := by
    have := vanishes _ (solves p lt).2
    rw [hf, hf.comp_eq hg (solves p lt).1 fun i lt => linearMap_unit lt ▸ units i lt] at this
    exact (by simpa using this : f (2 ^ p) = g (column p)).symm
  have each {P : Nat → Prop} (h : ∀ p < n, P (column p)) : ∀ v ∈ (List.range n).map column, P v := by
    simpa using h
  have outer := @read _ _ (additive_dot n u) S.additive_outer dual last
  have odd := @read _ _ (additive_oddAt (List.range n)) S.additive_odd
    (fun x hx => by simpa [oddAt, ones] using even x hx) fun i lt => by
      obtain ⟨p, hp, eq⟩ := places.units _ (List.getElem_mem lt)
      rw [eq, S.odd_unit (by rwa [shape])]; exact Shape.odd_unit (S := ⟨0, n, 0, 0⟩) hp
  subst shape
  refine ⟨(List.range n).map column, ⟨nodup_map List.nodup_range ?_, by simp, each fun p lt => (solves p lt).1,
    each fun p lt => (odd lt).trans (Shape.odd_unit (S := ⟨0, n, 0, 0⟩) lt), ?_, each ?_⟩, fun v hv => ?_⟩
  · simp only [List.mem_range]
    exact fun p hp q hq eq => Classical.byContradiction fun ne => light hp
      (Nat.testBit_two_pow_of_ne (Ne.symm ne)) (by rw [ones_two_pow, if_pos hq]; omega) (eq ▸ (solves q hq).2)
  · rw [List.countP_map]
    exact List.countP_congr fun p hp => by
      rw [Function.comp, outer (List.mem_range.1 hp), dot_two_pow (List.mem_range.1 hp)]
  · intro p lt s sub fresh short eq
    suffices ∃ x, x.testBit p = false ∧ ones n x ≤ s.length ∧ x ^^^ linearMap Q (xorSum s) ∈ W from
      have ⟨x, clear, few, h⟩ := this
      light lt clear (Nat.lt_of_le_of_lt (Nat.succ_le_succ few) short) (eq ▸ h)
    clear short eq
    induction s with
    | nil => exact ⟨0, by simp, by simp [ones_nil], by simpa [xorSum] using (subspace_of code).zero⟩
    | cons v s ih =>
      obtain ⟨hv, others⟩ := List.cons_subset.1 sub
      obtain ⟨q, hq, rfl⟩ := List.mem_map.1 hv
      obtain ⟨x, clear, few, h⟩ := ih others (fresh ∘ List.mem_cons_of_mem _)
      exact ⟨2 ^ q ^^^ x, by simp [clear, Nat.testBit_two_pow]; grind,
        Nat.le_trans (ones_xor_unit ..) (Nat.succ_le_succ few), sum (solves q (List.mem_range.1 hq)).2 h⟩
  · obtain ⟨i, lt, rfl⟩ : ∃ i < Q.length, 2 ^ i = v := by simpa [Shape.units] using hv
    obtain ⟨p, hp, eq⟩ := places.units _ (List.getElem_mem lt)
    refine List.mem_map.2 ⟨p, List.mem_range.2 hp, xor_zero_iff.1 <| places.free.eq_zero
      (Nat.xor_lt_two_pow (solves p hp).1 (Nat.pow_lt_pow_right (by decide) lt)) ?_⟩
    rw [linearMap_xor, linearMap_unit lt, eq, Nat.xor_comm]; exact (solves p hp).2

theorem exists_matrix (code : IsCode n k distance W) (far : 4 ≤ distance) (even : ∀ x ∈ W, ones n x % 2 = 0) :
    ∃ M, Shape.Matrix ⟨n, n - k, 0, distance⟩ M ∧ Shape.units ⟨n, n - k, 0, distance⟩ ⊆ M := by
  obtain ⟨Q, sub, free, -, spans⟩ := Independent.grow (Q := []) trivial (subspace_of code) ((List.range n).map (2 ^ ·))
  rw [List.append_nil] at free spans
  have places : CheckPlaces n W Q :=
    ⟨fun v hv => by simpa [eq_comm] using sub hv, free, fun p lt => spans (List.mem_map_of_mem (List.mem_range.2 lt))⟩
  exact places.matrix (u := 0) code far even (by rw [places.length_eq code, ones_nil])
    (by simp [dot, ones_nil]) (by simp [dot, ones_nil, Shape.outer])

/-- Either some word fails an equation and is zero at the places, or the bits there decide it. -/
theorem Subspace.free_or_decided (h : Subspace W) {test : Nat → Bool} (additive : Additive test) (places : List Nat) :
    (∃ c ∈ W, test c ∧ ∀ q ∈ places, c.testBit q = false) ∨
      ∃ part : List Nat, part.Sublist places ∧ ∀ c ∈ W, test c = oddAt part c := by
  induction places generalizing test with
  | nil => simpa [oddAt] using (Classical.em (∃ c ∈ W, test c))
  | cons q places ih =>
    obtain ⟨a, ha, failsA, clearA⟩ | ⟨part, sub, decided⟩ := ih additive
    case inr => exact .inr ⟨part, sub.cons q, decided⟩
    obtain ⟨b, hb, failsB, clearB⟩ | ⟨part, sub, decided⟩ :=
      ih (test := fun c => c.testBit q ^^ test c) fun a b => by simp only [Nat.testBit_xor, additive a b]; grind
    case inr => exact .inr ⟨q :: part, sub.cons_cons q, fun c hc => by simp [oddAt_cons, ← decided c hc]⟩
    cases bitA : a.testBit q; exact .inl ⟨a, ha, failsA, by grind⟩
    cases bitB : b.testBit q; exact .inl ⟨b, hb, by simpa [bitB] using failsB, by grind⟩
    exact .inl ⟨a ^^^ b, h.closed a ha b hb, by rw [additive]; grind, by grind⟩

/-- Fewer places than the dual distance take any values. -/
theorem Subspace.exists_word (h : Subspace W) {p : Nat} {places : List Nat} (nodup : (p :: places).Nodup)
    (below : ∀ q ∈ p :: places, q < n) (far : ∀ i ≤ places.length + 1, ¬ DualWeight n W i) :
    ∃ c ∈ W, c.testBit p ∧ ∀ q ∈ places, c.testBit q = false := by
  refine (h.free_or_decided (additive_bit p) places).resolve_right fun ⟨part, sub, decided⟩ => ?_
  have sub := sub.cons_cons p
  let u := tabulate (· ∈ p :: part) 0 n
  have perm : (onesOf n u).Perm (p :: part) :=
    (List.perm_ext_iff_of_nodup (List.nodup_range.filter _) (nodup.sublist sub)).2 fun q => by
      have := fun hq => below q (sub.subset hq)
      simp only [u, List.mem_filter, testBit_tabulate]; grind
  have size := length_onesOf n u ▸ perm.length_eq
  refine far _ sub.length_le (dualWeight_iff.2 ⟨u, Nat.lt_pow_two_of_testBit _ fun i le => ?_, ⟨fun c hc => ?_,
    fun zero => by simp [zero, ones_nil] at size⟩, size⟩)
  · simp [u, testBit_tabulate]; omega
  · rw [dot_eq_oddAt, oddAt, perm.countP_eq, ← oddAt, oddAt_cons, ← decided c hc]; simp

theorem exists_matrix_of_dual {j : Nat} (code : IsCode n k distance W) (far : 4 ≤ distance)
    (even : ∀ x ∈ W, ones n x % 2 = 0) (reached : DualWeight n W j) (least : ∀ i < j, ¬ DualWeight n W i) :
    ∃ M, Shape.Matrix ⟨n, n - k, j, distance⟩ M ∧ Shape.units ⟨n, n - k, j, distance⟩ ⊆ M := by
  obtain ⟨u, small, ⟨dual, nonzero⟩, rfl⟩ := dualWeight_iff.1 reached
  have size := length_onesOf n u
  have pos := ones_pos small nonzero
  obtain ⟨q, rest, eq⟩ := List.exists_cons_of_length_pos (size ▸ pos)
  have mem (p) : p ∈ q :: rest ↔ p < n ∧ u.testBit p := by simp [← eq, onesOf]
  have nodup : (q :: rest).Nodup := eq ▸ List.nodup_range.filter _
  obtain ⟨hq, set⟩ := (mem q).1 List.mem_cons_self
  have start : Independent W [2 ^ q] := ⟨fun word => by simpa [dot_two_pow hq, set] using dual _ word, trivial⟩
  obtain ⟨more, sub, free, keeps, spans⟩ := start.grow (subspace_of code) ((zerosOf n u).map (2 ^ ·))
  have inner (v) (hv : v ∈ more) : ∃ p < n, u.testBit p = false ∧ v = 2 ^ p := by
    have := sub hv; simp only [zerosOf, List.mem_map] at this; grind
  have subspace := free.subspace (subspace_of code)
  have easy (p) (lt : p < n) (other : p ∉ rest) : 2 ^ p ∈ span W (more ++ [2 ^ q]) := by
    by_cases first : p = q
    · exact keeps (mem_span_cons.2 (.inr (by simpa [first, span] using (subspace_of code).zero)))
    · exact spans (List.mem_map_of_mem (by have := mem p; simp only [zerosOf]; grind))
  have places : CheckPlaces n W (more ++ [2 ^ q]) := by
    refine ⟨by grind, free, fun p lt => Classical.byCases (fun hp => ?_) (easy p lt)⟩
    have perm := List.perm_cons_erase hp
    obtain ⟨c, hc, one, clear⟩ := (subspace_of code).exists_word (n := n) (perm.nodup (List.nodup_cons.1 nodup).2)
      (fun a ha => ((mem a).1 (List.mem_cons_of_mem _ (perm.mem_iff.2 ha))).1) fun i le => least i (by
        have := perm.length_eq; rw [eq] at size; simp only [List.length_cons] at *; omega)
    rw [← xor_cancel c (2 ^ p)]
    refine subspace.closed c (keeps (List.mem_append_left _ hc)) _ <|
      by_units (Nat.xor_lt_two_pow (code.small c hc) (Nat.pow_lt_pow_right (by decide) lt)) subspace.zero
        (fun a ha bit => easy a ha fun listed => ?_) fun a b ha => subspace.closed a ha b
    have := List.mem_cons.1 (perm.mem_iff.1 listed)
    rw [Nat.testBit_xor, Nat.testBit_two_pow] at bit; grind
  refine places.matrix code far even (by rw [places.length_eq code]) dual fun i lt => ?_
  simp only [Shape.outer, ← places.length_eq code, pos, Nat.testBit_two_pow, List.getElem_append]
  split
  · obtain ⟨p, hp, clear, unit⟩ := inner _ (List.getElem_mem ‹_›)
    simp [unit, dot_two_pow hp, clear]; omega
  · simp [dot_two_pow hq, set] at lt ⊢; omega

end AnovaVerify.NoCode
