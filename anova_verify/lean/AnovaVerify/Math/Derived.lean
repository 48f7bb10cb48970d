import AnovaVerify.Math.Subspace
import AnovaVerify.Proofs.Queries.Answers
/-! Codes made from other codes, and Griesmer's bound. -/
namespace AnovaVerify.NoCode
variable {n k distance : Nat} {W words : List Nat}

def HasCode (n k distance : Nat) : Prop := ∃ words, IsCode n k distance words

theorem not_hasCode (none : NoCode n k distance none) : ¬ HasCode n k distance :=
  fun ⟨words, code⟩ => none ⟨words, code, by simp⟩

theorem subspace_of (code : IsCode n k distance words) : Subspace words := by
  obtain ⟨x, hx⟩ := List.exists_mem_of_length_pos (code.size ▸ Nat.two_pow_pos k)
  exact ⟨code.nodup, Nat.xor_self x ▸ code.closed x hx x hx, code.closed⟩

theorem ones_widen {m x : Nat} (small : x < 2 ^ m) (le : m ≤ n) : ones n x = ones m x := by
  induction le with
  | refl => rfl
  | step le ih => simp [ones_top, ih, testBit_of_lt small le]

/-- The results of linear tests on a subspace form a code. -/
theorem Subspace.code (h : Subspace W) (large : 2 ^ k ≤ W.length) (test : Nat → Nat → Bool)
    (additive : ∀ p, Additive (test p)) (places : List Nat) (fits : places.length ≤ n) (pos : 0 < distance)
    (heavy : ∀ x ∈ W, x ≠ 0 → distance ≤ places.countP (test · x)) :
    ∃ words, IsCode n k distance words ∧ ∀ word ∈ words, ∃ x, ones n word = places.countP (test · x) := by
  obtain ⟨_, power, parts⟩ := h.dimension
  obtain ⟨V, subspace, size, sub⟩ := parts k ((Nat.pow_le_pow_iff_right (by decide)).1 (power ▸ large))
  let word (x : Nat) := maskOf (test · x) places.toArray
  have linear (a b) : word a ^^^ word b = word (a ^^^ b) := by simp only [word, maskOf_xor, additive _ a b]
  have weight (x) : ones n (word x) = places.countP (test · x) :=
    (ones_widen (maskOf_lt ..) fits).trans (ones_maskOf ..)
  refine ⟨V.map word, ⟨nodup_map subspace.nodup fun a ha b hb eq => ?_, by simpa, ?_, ?_, ?_⟩, ?_⟩
  · refine xor_zero_iff.1 (Classical.byContradiction fun ne => ?_)
    have := heavy _ (sub (subspace.closed a ha b hb)) ne
    rw [← weight, ← linear, eq, Nat.xor_self, ones_nil] at this; omega
  all_goals simp only [List.forall_mem_map]
  · exact fun x _ => Nat.lt_of_lt_of_le (maskOf_lt ..) (Nat.pow_le_pow_right (by decide) fits)
  · exact fun a ha b hb => linear a b ▸ List.mem_map_of_mem (subspace.closed a ha b hb)
  · exact fun x hx ne => weight x ▸ heavy x (sub hx) fun zero => ne (by simpa [zero] using (linear 0 0).symm)
  · exact fun x _ => ⟨x, weight x⟩

/-- The code at some of its places. -/
theorem Subspace.punctured (h : Subspace W) (large : 2 ^ k ≤ W.length) (places : List Nat)
    (fits : places.length ≤ n) (pos : 0 < distance)
    (heavy : ∀ x ∈ W, x ≠ 0 → distance ≤ places.countP x.testBit) : HasCode n k distance :=
  (h.code large (fun p x => x.testBit p) additive_bit places fits pos heavy).imp fun _ => And.left

theorem ones_xor_outside (n x c : Nat) :
    ones n x + ones n (x ^^^ c) = ones n c + 2 * (zerosOf n c).countP x.testBit := by
  unfold ones zerosOf
  induction List.range n with
  | nil => rfl
  | cons i l ih => cases hx : x.testBit i <;> cases hc : c.testBit i <;> simp [hx, hc] <;> omega

/-- Delete the places of the word `c`. -/
theorem residual {c rest : Nat} (code : IsCode n (k + 1) distance words) (hc : c ∈ words) (nonzero : c ≠ 0)
    (pos : 0 < rest) (enough : 2 * rest + ones n c ≤ 2 * distance + 1) : HasCode (n - ones n c) k rest := by
  obtain ⟨V, subspace, large, all⟩ := (subspace_of code).solutions (fun p x => x.testBit p) additive_bit
    [c.log2] (k := k) (Nat.le_of_eq code.size.symm)
  have := length_zerosOf n c
  refine subspace.punctured large (zerosOf n c) (by omega) pos fun x hx ne => ?_
  obtain ⟨hx, clear⟩ := all x hx
  have other : x ≠ c := fun eq => by simp [eq, Nat.testBit_log2 nonzero] at clear
  have := code.heavy x hx ne
  have := code.heavy _ (code.closed x hx c hc) (mt xor_zero_iff.1 other)
  have := ones_xor_outside n x c
  omega

theorem exists_nonzero (code : IsCode n (k + 1) distance words) : ∃ c ∈ words, c ≠ 0 :=
  Classical.byContradiction fun none => by
    have : words.length ≤ 1 := code.nodup.length_le_of_subset (l₂ := [0]) fun x hx => by grind
    have := code.size; have := Nat.two_pow_pos k; omega

theorem griesmerSum_succ (t distance : Nat) :
    griesmerSum (t + 1) distance = distance + griesmerSum t ((distance + 1) / 2) := by
  rw [griesmerSum]; split
  · cases t <;> simp [griesmerSum, *]; omega
  · rfl

theorem HasCode.griesmer (h : HasCode n k distance) (pos : 0 < distance) : griesmerSum k distance ≤ n := by
  induction k generalizing n distance with
  | zero => simp [griesmerSum]
  | succ k ih =>
    obtain ⟨words, code⟩ := h
    obtain ⟨_, some⟩ := exists_nonzero code
    obtain ⟨c, ⟨hc, nonzero⟩, lightest⟩ := exists_least (ones n) (P := fun c => c ∈ words ∧ c ≠ 0) some
    have := code.heavy c hc nonzero; have := ones_le n c
    have exact : IsCode n (k + 1) (ones n c) words := { code with heavy := fun x hx ne => lightest x ⟨hx, ne⟩ }
    have := ih (residual (rest := (distance + 1) / 2) exact hc nonzero (by omega) (by omega)) (by omega)
    rw [griesmerSum_succ]; omega

/-- Some nonzero vector of this weight is orthogonal to every word. -/
abbrev DualWeight (n : Nat) (words : List Nat) : Nat → Prop := NullWeight { length := n, rows := words }

theorem dualWeight_iff {j : Nat} : DualWeight n words j ↔
    ∃ u < 2 ^ n, ((∀ x ∈ words, dot n x u = false) ∧ u ≠ 0) ∧ ones n u = j := Iff.rfl

/-- Keep the words that are zero on a dual word, and delete its places. -/
theorem shortened {j : Nat} (code : IsCode n k distance words) (pos : 0 < distance)
    (dual : DualWeight n words j) (le : j ≤ k) : HasCode (n - j) (k - j + 1) distance := by
  obtain ⟨u, small, ⟨orthogonal, nonzero⟩, rfl⟩ := dualWeight_iff.1 dual
  have size := length_onesOf n u
  obtain ⟨q, rest, eq⟩ := List.exists_cons_of_length_pos (size ▸ ones_pos small nonzero)
  rw [eq, List.length_cons] at size
  obtain ⟨V, subspace, large, all⟩ := (subspace_of code).solutions (fun p x => x.testBit p) additive_bit
    rest (k := k - ones n u + 1) (code.size ▸ Nat.pow_le_pow_right (by decide) (by omega))
  have := length_zerosOf n u
  refine subspace.punctured large (zerosOf n u) (by omega) pos fun x hx ne => ?_
  obtain ⟨hx, clear⟩ := all x hx
  have none : rest.countP x.testBit = 0 := List.countP_eq_zero.2 (by simpa using clear)
  have even := orthogonal x hx
  have split := ones_split n u x
  have := code.heavy x hx ne
  rw [dot_eq_oddAt, oddAt] at even
  rw [eq, List.countP_cons, none] at even split
  grind

/-- Append the parity, in place of the last bit if the distance is even. -/
theorem HasCode.even (h : HasCode n (k + 1) distance) (pos : 0 < distance) :
    ∃ words, IsCode (n + distance % 2) (k + 1) (distance + distance % 2) words ∧
      ∀ x ∈ words, ones (n + distance % 2) x % 2 = 0 := by
  obtain ⟨words, code⟩ := h
  obtain ⟨c, hc, nonzero⟩ := exists_nonzero code
  have := code.heavy c hc nonzero; have := ones_le n c
  obtain ⟨m, hm⟩ : ∃ m, n + distance % 2 = m + 1 := ⟨n + distance % 2 - 1, by omega⟩
  let test (p x : Nat) := if p < m then x.testBit p else oddAt (List.range m) x
  have count (x) : (List.range (m + 1)).countP (test · x) = ones m x + ones m x % 2 := by
    rw [List.range_succ, List.countP_append, List.countP_congr (q := x.testBit) (by simp +contextual [test])]
    simp [test, oddAt, ones, List.countP_cons]; split <;> omega
  obtain ⟨even, isCode, weights⟩ := (subspace_of code).code (n := n + distance % 2)
    (distance := distance + distance % 2) (Nat.le_of_eq code.size.symm) test
    (fun p a b => by simp only [test]; split; exact additive_bit p a b; exact additive_oddAt _ a b)
    (List.range (m + 1)) (by simp [hm]) (by omega) fun x hx ne => by
      have far := code.heavy x hx ne
      have := ones_top m x; have := Bool.toNat_le (x.testBit m)
      rw [count]
      obtain rfl | rfl : n = m ∨ n = m + 1 := by omega
      all_goals omega
  refine ⟨even, isCode, fun word hw => ?_⟩
  obtain ⟨x, eq⟩ := weights word hw
  rw [eq, count]; omega

end AnovaVerify.NoCode
