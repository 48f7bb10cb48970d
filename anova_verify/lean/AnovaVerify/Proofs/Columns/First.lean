import AnovaVerify.Proofs.Queries.Renaming
import AnovaVerify.Proofs.Columns.Marks
import AnovaVerify.Rules.Columns.Symmetric
/-! If a symmetric family has a solution, it has a first one, which no move improves. -/
namespace AnovaVerify.Columns
variable {S : Symmetric} {columns first : List Nat}

/-- The vectors of the monomials. -/
def Symmetric.vectors (S : Symmetric) (columns : List Nat) : List Nat :=
  match S.higher with
  | none => columns
  | some j => combinations (· &&& ·) (2 ^ S.n - 1) columns (j + 1)

structure Symmetric.Solution (S : Symmetric) (columns : List Nat) : Prop where
  small : ∀ v ∈ columns, v < 2 ^ S.n
  nodup : columns.Nodup
  apart : (sums (S.vectors columns) S.most).Nodup

theorem Symmetric.vectors_cons {v : Nat} (small : v < 2 ^ S.n) :
    S.vectors (v :: columns) = (S.factors (2 ^ S.n - 1) columns).map (v &&& ·) ++ S.vectors columns := by
  cases eq : S.higher <;> simp [vectors, factors, eq, combinations, Nat.mod_eq_of_lt small]

/-- Some of the columns of a solution, in any order, give distinct answers too. -/
theorem Symmetric.nodup_part {others chosen : List Nat} (perm : columns.Perm (others ++ chosen))
    (apart : (sums (S.vectors columns) S.most).Nodup) : (sums (S.vectors chosen) S.most).Nodup := by
  unfold vectors at *
  split at apart
  · exact nodup_sums_right ((sums_perm perm).nodup apart)
  · have := (sums_perm (combinations_perm (fun _ _ _ => by ac_rfl) _ perm _)).nodup apart
    exact nodup_sums_right (combinations_eq_usingFirst (α := Nat) .. ▸ this)

/-- The later columns of a solution have distinct products with each factor of the earlier ones. -/
theorem Symmetric.Solution.nodup_products {chosen rest : List Nat} {factor : Nat}
    (solution : S.Solution (chosen.reverse ++ rest)) (some : 0 < S.most)
    (mem : factor ∈ S.factors (2 ^ S.n - 1) chosen) : (rest.map (· &&& factor)).Nodup := by
  refine List.pairwise_map.2 (List.pairwise_iff_forall_sublist.2 ?_)
  intro u v sub
  obtain ⟨others, perm⟩ := sub.exists_perm_append
  have nodup := nodup_of_sums some <| nodup_part (others := others) (chosen := u :: v :: chosen)
    ((List.perm_append_comm.trans ((perm.trans List.perm_append_comm).append (List.reverse_perm _))).trans
      (by simp)) solution.apart
  have small (a) (ha : a ∈ [u, v]) := solution.small a (List.mem_append_right _ (sub.subset ha))
  rw [vectors_cons (small u (by simp)), vectors_cons (small v (by simp))] at nodup
  have still : factor ∈ S.factors (2 ^ S.n - 1) (v :: chosen) := by
    rw [factors, ← List.singleton_append, combinations_eq_usingFirst]
    exact List.mem_append_right _ mem
  exact (List.nodup_append.1 nodup).2.2 _ (List.mem_map_of_mem still) _
    (List.mem_append_left _ (List.mem_map_of_mem mem))

/-- A map keeps solutions if a map `back` undoes it that respects the family's operations. -/
theorem Symmetric.Solution.map (solution : S.Solution columns) (there back : Nat → Nat)
    (small : ∀ v, there v < 2 ^ S.n) (undoes : ∀ v < 2 ^ S.n, back (there v) = v)
    (adds : ∀ a b, back (a ^^^ b) = back a ^^^ back b)
    (multiplies : S.higher ≠ none →
      back (2 ^ S.n - 1) = 2 ^ S.n - 1 ∧ ∀ a b, back (a &&& b) = back a &&& back b) :
    S.Solution (columns.map there) := by
  have undo : (columns.map there).map back = columns := by
    rw [List.map_map]
    exact (List.map_congr_left fun v hv => undoes v (solution.small v hv)).trans columns.map_id
  have pull {l : List Nat} : (l.map back).Nodup → l.Nodup :=
    List.Pairwise.of_map back fun _ _ ne eq => ne (eq ▸ rfl)
  have same : (S.vectors (columns.map there)).map back = S.vectors columns := by
    unfold vectors; split
    · exact undo
    · obtain ⟨top, hom⟩ := multiplies (by simp [*])
      rw [map_combinations back hom, top, undo]
  refine ⟨List.forall_mem_map.2 fun v _ => small v, pull (undo.symm ▸ solution.nodup), pull ?_⟩
  rw [map_combinations back adds, same, show back 0 = 0 by simpa using adds 0 0]
  exact solution.apart

theorem Symmetric.Solution.move (solution : S.Solution columns) {move : Move} {back : Array Nat}
    (undoes : Undoes S.n move.rows back)
    (shears : move.mask = 0 ∨ S.higher = none ∧ move.mask < 2 ^ S.n ∧ move.mask.testBit move.pivot = false) :
    S.Solution (columns.map (move.apply S.n)) := by
  have valid : move.mask < 2 ^ S.n ∧ move.mask.testBit move.pivot = false := by
    rcases shears with zero | h
    · simp [zero, Nat.two_pow_pos]
    · exact h.2
  refine solution.map _ (fun v => move.shear (rename S.n back v)) (fun _ => rename_lt) ?_ ?_ ?_
  · intro v small
    rw [Move.apply, rename_rename undoes (by unfold Move.shear; split <;> simp [Nat.xor_lt_two_pow, *])]
    cases h : v.testBit move.pivot <;> simp [Move.shear, h, valid.2]
  · intro a b
    rw [show rename S.n back (a ^^^ b) = rename S.n back a ^^^ rename S.n back b from
      Nat.eq_of_testBit_eq (by simp [testBit_rename, Bool.and_xor_distrib_left])]
    exact Nat.eq_of_testBit_eq fun i => by unfold Move.shear; grind
  · intro higher
    simp only [Move.shear, shears.resolve_right (higher ·.1), Nat.xor_zero, ite_self]
    refine ⟨Nat.eq_of_testBit_eq fun i => ?_, fun a b => Nat.eq_of_testBit_eq fun i => ?_⟩
    · simpa [testBit_rename] using fun hi => (undoes i hi).1
    · simp only [testBit_rename, Nat.testBit_and]; grind

theorem Symmetric.key_injective {u v : Nat} (hu : u < 2 ^ S.n) (hv : v < 2 ^ S.n)
    (eq : S.key u = S.key v) : u = v := by
  have low := congrArg (· % 2 ^ S.n) eq
  simpa only [key, Nat.mul_add_mod_self_right, Nat.mod_eq_of_lt hu, Nat.mod_eq_of_lt hv] using low

theorem Symmetric.key_lt {v : Nat} (hv : v < 2 ^ S.n) : S.key v < (S.n + 1) * 2 ^ S.n + 2 ^ S.n := by
  have := ones_le S.n v
  exact Nat.add_lt_add_of_le_of_lt (Nat.mul_le_mul_right _ (by grind)) hv

/-- No solution of the same size holds all columns of `first` before a key, and a further one at it. -/
def Symmetric.FirstBelow (S : Symmetric) (limit : Nat) (first : List Nat) : Prop :=
  ∀ other, S.Solution other → other.length = first.length → ∀ w ∈ other, S.key w < limit →
    (∀ u ∈ first, S.key u < S.key w → u ∈ other) → w ∈ first

theorem Symmetric.exists_firstBelow (solution : S.Solution columns) (limit : Nat) :
    ∃ first, first.length = columns.length ∧ S.Solution first ∧ S.FirstBelow limit first := by
  induction limit with
  | zero => exact ⟨columns, rfl, solution, by simp [FirstBelow]⟩
  | succ limit ih =>
    obtain ⟨first, size, solution, below⟩ := ih
    by_cases still : S.FirstBelow (limit + 1) first
    · exact ⟨first, size, solution, still⟩
    simp only [FirstBelow, Classical.not_forall] at still
    obtain ⟨better, good, same, w, hw, le, holds, new⟩ := still
    have atLimit : S.key w = limit := by have := mt (below better good same w hw · holds) new; omega
    refine ⟨better, by omega, good, fun other solves length x hx le keeps => ?_⟩
    by_cases lt : S.key x < limit
    · exact holds x (below other solves (by omega) x hx lt fun u hu before =>
        keeps u (holds u hu (by omega)) before) (by omega)
    · rwa [key_injective (solves.small x hx) (good.small w hw) (by omega)]

/-- The first solution, listed in the order of the search. -/
structure Symmetric.First (S : Symmetric) (first : List Nat) : Prop where
  solution : S.Solution first
  sublist : first.Sublist ((List.range (2 ^ S.n)).mergeSort fun a b => S.key a ≤ S.key b)
  least : S.FirstBelow ((S.n + 1) * 2 ^ S.n + 2 ^ S.n) first

theorem Symmetric.exists_first (solution : S.Solution columns) :
    ∃ first, first.length = columns.length ∧ S.First first := by
  obtain ⟨set, size, solution, least⟩ := exists_firstBelow solution ((S.n + 1) * 2 ^ S.n + 2 ^ S.n)
  let order := (List.range (2 ^ S.n)).mergeSort fun a b => S.key a ≤ S.key b
  have nodup : (order.filter (· ∈ set)).Nodup := ((List.mergeSort_perm ..).symm.nodup List.nodup_range).filter _
  have perm : set.Perm (order.filter (· ∈ set)) :=
    (List.perm_ext_iff_of_nodup solution.nodup nodup).2 (by simpa [order] using solution.small)
  refine ⟨_, perm.length_eq.symm.trans size, ⟨fun v hv => solution.small v (perm.mem_iff.2 hv), nodup,
    nodup_part (others := []) perm solution.apart⟩, List.filter_sublist, ?_⟩
  exact fun other solves length w hw lt holds => perm.mem_iff.1 <|
    least other solves (length.trans perm.length_eq.symm) w hw lt fun u hu => holds u (perm.mem_iff.1 hu)

theorem Symmetric.First.not_improves (isFirst : S.First first) {last : Nat} {before rest : List Nat}
    (whole : first = before.reverse ++ last :: rest) (move : Move) : S.improves last before move = false := by
  refine Bool.eq_false_iff.2 fun h => ?_
  obtain ⟨undoes, shears, w, hw, new, early, keeps⟩ := of_decide_eq_true h
  have sorted : first.Pairwise fun a b => S.key a ≤ S.key b := by
    simpa using (List.pairwise_mergeSort (le := fun a b => S.key a ≤ S.key b)
      (by simp; omega) (by simp; omega) _).sublist isFirst.sublist
  have late (u) (hu : u ∈ first) : u ∈ last :: before ∨ S.key last ≤ S.key u := by
    have := (List.pairwise_cons.1 (List.pairwise_append.1 (whole ▸ sorted)).2.1).1 u
    grind
  have among : (last :: before).map (move.apply S.n) ⊆ first.map (move.apply S.n) :=
    List.map_subset _ (by intro u; grind)
  have moved := isFirst.solution.move undoes shears
  have old := isFirst.least _ moved (by simp) w (among hw) (key_lt (moved.small w (among hw)))
    fun u hu lt => among ((keeps u ((late u hu).resolve_right (by omega))).resolve_right (by omega))
  exact (late w old).elim new (by omega)

end AnovaVerify.Columns
