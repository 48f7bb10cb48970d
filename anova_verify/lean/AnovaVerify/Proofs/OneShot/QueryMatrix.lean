import AnovaVerify.Proofs.OneShot.MatrixFormula
import AnovaVerify.Proofs.Formula.Refute
import AnovaVerify.Proofs.Queries.Lists
/-! If a plan exists, so does one whose rows and columns ascend: the least, read row by row. -/
namespace AnovaVerify.OneShot
open Formula

/-- The number with these `n` digits, the first one highest. -/
def numeral (base : Nat) (digit : Nat → Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => numeral base digit n * base + digit n

theorem numeral_congr (h : ∀ k < n, a k = b k) : numeral base a n = numeral base b n := by
  induction n <;> grind [numeral]

theorem numeral_lt_pow (small : ∀ k, a k < base) : numeral base a n < base ^ n := by
  induction n with
  | zero => simp [numeral]
  | succ n ih => exact Nat.pow_succ .. ▸ (cell ih (small n)).1

theorem numeral_lt (small : ∀ k, a k < base) (same : ∀ k < j, a k = b k) (less : a j < b j)
    (hj : j < n) : numeral base a n < numeral base b n := by
  induction hj with
  | refl => simp [numeral, numeral_congr same, less]
  | step _ ih => exact Nat.lt_of_lt_of_le (cell ih (small _)).1 (Nat.le_add_right ..)

def rowRank (d x : Nat) : Nat := numeral 2 (x.testBit · |>.toNat) d

def rank (d n : Nat) (P : Rows) : Nat := numeral (2 ^ d) (rowRank d <| P ·) n

/-- A matrix comes earlier if it has a 0 at the first place where the two differ. -/
theorem rank_lt {P Q : Rows} (hr : r < n) (hi : i < d) (above : ∀ s < r, Q s = P s)
    (left : ∀ k < i, (Q r).testBit k = (P r).testBit k) (zero : (Q r).testBit i = false)
    (one : (P r).testBit i = true) : rank d n Q < rank d n P :=
  numeral_lt (fun _ => numeral_lt_pow fun _ => Bool.toNat_lt _) (fun s hs => by rw [above s hs])
    (numeral_lt (fun _ => Bool.toNat_lt _) (fun k hk => by rw [left k hk]) (by simp [*]) hi) hr

def transposed (i j k : Nat) : Nat := if k = i then j else if k = j then i else k

theorem tally_transposed (p : Nat → Bool) (h : r + 2 ≤ n) :
    tally n (p <| transposed r (r + 1) ·) = tally n p := by
  induction h with
  | refl =>
    rw [tally_succ, tally_succ, tally_congr (q := p) (by grind [transposed]), tally_succ, tally_succ]
    simp [transposed, Nat.add_right_comm]
  | @step m h ih =>
    rw [tally_succ, tally_succ, ih, show transposed r (r + 1) m = m by
      have : r + 2 ≤ m := h; grind [transposed]]

theorem Plan.swapRows (plan : Plan F allowed errors n P) (h : r + 2 ≤ n) :
    Plan F allowed errors n (P <| transposed r (r + 1) ·) := by
  have inside : ∀ s < n, transposed r (r + 1) s < n := by grind [transposed]
  refine ⟨fun s hs => plan.usable _ (inside s hs), fun s hs t ht same => ?_, fun f hf => ?_⟩
  · have := plan.distinct _ (inside s hs) _ (inside t ht) same
    grind [transposed]
  · exact tally_transposed (value f <| P ·) h ▸ plan.often f hf

theorem testBit_exchange : (exchange i j x).testBit k = x.testBit (transposed i j k) := by
  unfold exchange transposed
  grind

theorem transposed_twice : transposed i j (transposed i j k) = k := by grind [transposed]

theorem exchange_twice : exchange i j (exchange i j x) = x :=
  Nat.eq_of_testBit_eq (by simp [testBit_exchange, transposed_twice])

theorem exchange_injective (h : exchange i j x = exchange i j y) : x = y := by
  simpa [exchange_twice] using congrArg (exchange i j) h

theorem value_exchange : value f (exchange i j x) = value (f.map (exchange i j)) x := by
  rw [value, value, List.countP_map, List.countP_congr]
  simp only [Function.comp, covers_iff, testBit_exchange]
  exact fun m _ => ⟨fun h k => by simpa [transposed_twice] using h (transposed i j k),
    fun h k => by simpa [transposed_twice] using h (transposed i j k)⟩

theorem Plan.swapColumns (plan : Plan F allowed errors n P)
    (terms : ∀ m, F.Allows m → F.Allows (exchange i j m))
    (points : ∀ x, Usable F.d allowed x → Usable F.d allowed (exchange i j x)) :
    Plan F allowed errors n (exchange i j <| P ·) := by
  refine ⟨fun r hr => points _ (plan.usable r hr),
    fun r hr s hs same => plan.distinct r hr s hs (exchange_injective same), ?_⟩
  rintro f ⟨distinct, inside, nonzero, short⟩
  simp only [value_exchange]
  exact plan.often _ ⟨List.pairwise_map.2 (distinct.imp fun ne h => ne (exchange_injective h)),
    List.forall_mem_map.2 fun m hm => terms m (inside m hm), by simpa, by simpa⟩

theorem exists_least {p : α → Prop} (size : α → Nat) (h : p a) :
    ∃ a, p a ∧ ∀ b, p b → ¬ size b < size a := by
  induction hn : size a using Nat.strongRecOn generalizing a with | _ n ih
  by_cases smaller : ∃ b, p b ∧ size b < size a
  · obtain ⟨b, hb, less⟩ := smaller
    exact ih _ (hn ▸ less) hb rfl
  · exact ⟨a, h, fun b hb less => smaller ⟨b, hb, less⟩⟩

/-- A plan can take any further usable point. -/
theorem _root_.AnovaVerify.OneShot.pad {all : List Nat} (distinct : all.Nodup)
    (usable : ∀ x ∈ all, Usable F.d allowed x) (h : OneShot F allowed errors m) (more : m ≤ n)
    (room : n ≤ all.length) : OneShot F allowed errors n := by
  induction more with
  | refl => exact h
  | @step n _ ih =>
    obtain ⟨points, nodup, inside, size, identifies⟩ := ih (Nat.le_of_succ_le room)
    obtain ⟨x, hx, new⟩ : ∃ x ∈ all, x ∉ points := Classical.byContradiction fun none => by
      have := distinct.length_le_of_subset (l₂ := points) (by grind)
      omega
    refine ⟨x :: points, List.nodup_cons.2 ⟨new, nodup⟩,
      List.forall_mem_cons.2 ⟨usable x hx, inside⟩, by simp [size], fun f g hf hg ne => ?_⟩
    exact Nat.lt_of_lt_of_le (identifies f g hf hg ne) (List.sublist_cons_self ..).countP_le

theorem exists_plan (h : OneShot F allowed errors n) : ∃ P, Plan F allowed errors n P := by
  obtain ⟨points, nodup, usable, rfl, identifies⟩ := h
  refine ⟨(points.toArray.getD · 0), fun r hr => usable _ (by simp [hr]), fun r hr s hs same => ?_, ?_⟩
  · exact (List.getElem_inj (h₀ := hr) (h₁ := hs) nodup).1 (by simpa [hr, hs] using same)
  rintro f ⟨distinct, inside, nonzero, short⟩
  have perm := (List.perm_ext_iff_of_nodup (nodup_of_rising (rising_rising f)) distinct).2
    (rising_spec f).2
  rw [tally_getD points 0 (value f), ← funext (value_perm perm)]
  exact identifies_iff.1 identifies _ ⟨rising_rising f, fun m hm => inside m (perm.subset hm),
    fun h => nonzero (h ▸ perm).symm.eq_nil, perm.length_eq ▸ short⟩

theorem queryMatrix_sound : (queryMatrix F allowed errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof bound accepted
  simp only [queryMatrix, bind_ok, require_ok, limit_ok, pure_ok, exists_unit] at accepted
  obtain ⟨terms, hterms, -, -, listed, hlisted, n, -, room, -, swaps, -, symmetric, refuted, rfl⟩ :=
    accepted
  have allows := (Family.standardTerms_ok hterms).2
  obtain ⟨all, distinct, usable, room, same, free⟩ : ∃ all : List Nat, all.Nodup ∧
      (∀ x, x ∈ all ↔ Usable F.d allowed x) ∧ n ≤ all.length ∧ (∀ points ∈ listed, points = all) ∧
      (listed = none → allowed = none) := by
    cases allowed
    · obtain rfl : none = listed := pure_ok.1 hlisted
      exact ⟨_, List.nodup_range (n := 2 ^ F.d), by simp [Usable], by simpa using room, by simp⟩
    · obtain ⟨points, found, rfl⟩ := map_ok.1 hlisted
      exact ⟨points, (usablePoints_ok found).1, (usablePoints_ok found).2, room, by simp⟩
  refine isLower_some.2 fun m small => Nat.not_le.1 fun fewer => ?_
  obtain ⟨_, plan⟩ := exists_plan (small.pad distinct (fun x => (usable x).1) fewer room)
  obtain ⟨P, plan, least⟩ := exists_least (rank F.d n) plan
  refine refute_sound refuted P fun M solution => ?_
  subst solution
  refine holds_matrixFormula plan (fun m hm => ((allows m).1 (List.mem_toArray.1 hm)).1)
    (fun points h r hr => same points h ▸ (usable _).2 (plan.usable r hr)) ?_ ?_
  · intro r hr i hi tied one
    refine Classical.byContradiction fun zero => least _ (plan.swapRows (r := r) (by omega)) ?_
    exact rank_lt (r := r) (by omega) hi (fun s hs => by rw [transposed, if_neg (by omega), if_neg (by omega)])
      (by simp +contextual [transposed, tied]) (by simpa [transposed] using zero) one
  rintro ⟨i, j⟩ swap
  obtain ⟨less, hj, keepsTerms, keepsPoints⟩ := symmetric _ (List.mem_toArray.1 swap)
  dsimp only at less hj keepsTerms keepsPoints ⊢
  refine ⟨by omega, hj, fun r hr tied one => Classical.byContradiction fun zero => ?_⟩
  refine least _ (plan.swapColumns (fun m hm => keepsTerms m ((allows m).2 hm)) fun x hx => ?_) ?_
  · cases listed with
    | some points =>
      obtain rfl := same points rfl
      exact (usable _).1 (keepsPoints _ rfl x ((usable x).2 hx))
    | none =>
      refine ⟨Nat.lt_pow_two_of_testBit _ fun k hk => ?_, by simp [free rfl]⟩
      rw [testBit_exchange, testBit_of_lt hx.1 (by simp [transposed, show k ≠ i by omega, show k ≠ j by omega, hk])]
  · exact rank_lt (i := i) hr (by omega) (fun s hs => if_pos (tied s hs))
      (fun k hk => by simp [testBit_exchange, transposed, show k ≠ i by omega, show k ≠ j by omega])
      (by simpa [testBit_exchange, transposed] using zero) one

end AnovaVerify.OneShot
