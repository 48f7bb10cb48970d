import AnovaVerify.Proofs.NoCode.Maps
import AnovaVerify.Rules.NoCode.Case
import Std.Data.HashSet.Lemmas
namespace AnovaVerify.NoCode

variable {S : Shape} {case : Case} {M columns live : List Nat} {fewest : Array Nat}

/-- Some matrix holds the columns, and `u` besides. -/
def Shape.Possible (S : Shape) (columns : List Nat) (u : Nat) : Prop :=
  ∃ M, S.Matrix M ∧ columns ⊆ M ∧ u ∈ M ∧ u ∉ columns

def Shape.Closed (S : Shape) (columns : List Nat) : Prop := ∀ M, S.Matrix M → ¬ columns ⊆ M

def Shape.Covers (S : Shape) (columns live : List Nat) : Prop := ∀ u, S.Possible columns u → u ∈ live

def Shape.Sums (S : Shape) (columns : List Nat) (fewest : Array Nat) : Prop :=
  ∀ x count, fewest[x]? = some count → count < S.distance → ∃ s ⊆ columns, s.length ≤ count ∧ xorSum s = x

structure Case.Valid (case : Case) (S : Shape) : Prop where
  live : S.Covers case.columns case.live
  fewest : S.Sums case.columns case.fewest
  maps : ∀ map ∈ case.maps, ∀ u, S.Possible case.columns u → S.Possible case.columns (linearMap map.back u)

theorem Shape.Sums.withColumn (h : S.Sums columns fewest) (v : Nat) :
    S.Sums (v :: columns) (withColumn S.distance v fewest) := by
  intro x count found lt
  rw [NoCode.withColumn, Array.getElem?_mapIdx] at found
  obtain ⟨old, known, rfl⟩ := Option.map_eq_some_iff.1 found
  by_cases same : old ≤ fewest[x ^^^ v]?.getD S.distance + 1
  · obtain ⟨s, sub, short, eq⟩ := h x old known (by omega)
    exact ⟨s, List.subset_cons_of_subset v sub, by omega, eq⟩
  · cases other : fewest[x ^^^ v]? <;> simp only [other, Option.getD] at same lt ⊢; omega
    obtain ⟨s, sub, short, eq⟩ := h _ _ other (by omega)
    exact ⟨v :: s, List.cons_subset_cons v sub, by rw [List.length_cons]; omega,
      show v ^^^ xorSum s = x by rw [eq, Nat.xor_comm, xor_xor_cancel]⟩

theorem Shape.Sums.near (h : S.Sums columns fewest) (le : count ≤ S.distance) (close : near fewest count x) :
    ∃ s ⊆ columns, s.length < count ∧ xorSum s = x := by
  obtain ⟨found, eq, lt⟩ := by simpa only [NoCode.near, Option.any_eq_true, decide_eq_true_eq] using close
  obtain ⟨s, sub, short, sum⟩ := h x found eq (by omega)
  exact ⟨s, sub, by omega, sum⟩

theorem Shape.Matrix.inner (matrix : S.Matrix M) : M.countP (!S.outer ·) = S.n - S.j := by
  have := (List.filter_append_perm S.outer M).length_eq
  simp only [List.length_append, ← List.countP_eq_length_filter, matrix.outer, matrix.size] at this
  omega

theorem Shape.Covers.capped (h : S.Covers columns live) : S.Covers columns (S.capped columns live) := by
  unfold Shape.capped; split
  · refine fun u possible => List.mem_filter.2 ⟨h u possible, Classical.byContradiction fun inner => ?_⟩
    obtain ⟨M, matrix, holds, hu, fresh⟩ := possible
    have more := countP_le_of_subset (p := (!S.outer ·)) (q := (!S.outer ·)) (b := M)
      (List.nodup_cons.2 ⟨mt mem_rising.1 fresh, nodup_of_rising (rising_rising columns)⟩) (by grind [mem_rising])
    rw [matrix.inner, List.countP_cons_of_pos (by simpa using inner)] at more
    omega
  · exact h

theorem Shape.first_valid (S : Shape) : S.first.Valid S := by
  have sums (columns : List Nat) : S.Sums columns
      (columns.foldr (withColumn S.distance) ((Array.replicate (2 ^ S.r) S.distance).set! 0 0)) := by
    induction columns with
    | nil => exact fun x count found lt => ⟨[], by simp, by simp, show 0 = x by grind⟩
    | cons v columns ih => exact ih.withColumn v
  refine ⟨Covers.capped fun u ⟨M, matrix, holds, hu, fresh⟩ => ?_, sums _, by simp [Shape.first]⟩
  refine List.mem_filter.2 ⟨List.mem_range.2 (matrix.small u hu), ?_⟩
  rw [matrix.odd u hu, Bool.and_true, Bool.not_eq_true', Bool.eq_false_iff]
  intro close
  obtain ⟨s, sub, short, eq⟩ := (sums _).near (by omega) close
  exact matrix.apart u hu s (sub.trans holds) (fresh <| sub ·) (by omega) eq

theorem Case.Valid.fit (valid : case.Valid S) (matrix : S.Matrix M) (holds : case.columns ⊆ M) {u v : Nat}
    (hu : u ∈ M) (hv : v ∈ M) (fresh : u ∉ v :: case.columns) : case.fit S u v := by
  rw [Case.fit, Bool.not_eq_true', Bool.eq_false_iff]
  intro close
  obtain ⟨s, sub, short, eq⟩ := valid.fewest.near (by omega) close
  exact matrix.apart u hu (v :: s) (List.cons_subset.2 ⟨hv, sub.trans holds⟩)
    (fresh <| List.cons_subset_cons v sub ·) (by rw [List.length_cons]; omega)
    (show v ^^^ xorSum s = u by rw [eq, Nat.xor_comm, xor_xor_cancel])

theorem Case.Valid.add (valid : case.Valid S) (v : Nat) : (case.add S v).Valid S := by
  refine ⟨Shape.Covers.capped fun u ⟨M, matrix, holds, hu, fresh⟩ => ?_, valid.fewest.withColumn v, by simp [Case.add]⟩
  obtain ⟨hv, holds⟩ := List.cons_subset.1 holds
  exact List.mem_filter.2 ⟨valid.live u ⟨M, matrix, holds, hu, fresh ∘ List.mem_cons_of_mem v⟩,
    valid.fit matrix holds hu hv fresh⟩

theorem Shape.Covers.settle (h : S.Covers columns live)
    (step : ∀ live, S.Covers columns live → S.Covers columns (keep live)) :
    S.Covers columns (settle keep rounds live) := by
  fun_induction NoCode.settle keep rounds live <;> grind

theorem Shape.Closed.impossible (closed : S.Closed (v :: columns)) : ¬ S.Possible columns v :=
  fun ⟨M, matrix, holds, hv, _⟩ => closed M matrix (List.cons_subset.2 ⟨hv, holds⟩)

theorem Case.Valid.orbits (valid : case.Valid S) {found : Std.HashSet Nat} {waiting : List Nat}
    (dead : ∀ u, u ∈ waiting ∨ u ∈ found → ¬ S.Possible case.columns u) :
    ∀ u ∈ orbits case.maps steps waiting found, ¬ S.Possible case.columns u := by
  fun_induction NoCode.orbits case.maps steps waiting found with
  | case1 _ _ _ _ _ ih => exact ih fun w hw => dead w (hw.imp_left (List.mem_cons_of_mem _))
  | case2 _ u waiting found _ next ih =>
    refine ih fun w hw possible => ?_
    by_cases new : w ∈ next
    · obtain ⟨map, listed, image⟩ := List.mem_filterMap.1 new
      exact dead u (by simp) (of_decide_eq_true (Option.filter_eq_some_iff.1 image).2 ▸ valid.maps map listed w possible)
    · exact dead w (by simp [new] at hw ⊢; grind) possible
  | case3 => exact fun u hu => dead u (.inr hu)

theorem Case.Valid.strike (valid : case.Valid S) (dead : ∀ v ∈ struck, ¬ S.Possible case.columns v) :
    (case.strike struck).Valid S := by
  refine ⟨fun u possible => List.mem_filter.2 ⟨valid.live u possible, ?_⟩, valid.fewest, valid.maps⟩
  simpa using fun dropped => valid.orbits (by simpa using dead) u dropped possible

theorem Case.Valid.leaving (valid : case.Valid S) : ∀ u ∈ case.leaving, ¬ S.Possible case.columns u := by
  intro u hu possible
  obtain ⟨-, map, listed, outside⟩ := by simpa [Case.leaving] using hu
  exact outside (valid.live _ (valid.maps map listed u possible))

theorem Case.Valid.thin (valid : case.Valid S) : (case.thin S).Valid S := by
  refine ⟨valid.live.settle fun live covers u possible => ?_, valid.fewest, valid.maps⟩
  refine List.mem_filter.2 ⟨covers u possible, decide_eq_true ?_⟩
  obtain ⟨M, matrix, holds, hu, fresh⟩ := possible
  have := matrix.nodup.length_le_of_subset (l₂ := u :: (case.columns ++ live.filter (case.fit S u))) fun v hv => by
    have := fun new => covers v ⟨M, matrix, holds, hv, new⟩
    have := valid.fit matrix holds hu hv
    grind
  simp only [matrix.size, List.length_cons, List.length_append, ← List.countP_eq_length_filter] at this
  omega

theorem Case.Valid.closed (valid : case.Valid S) (few : case.tooFew S) : S.Closed case.columns := by
  intro M matrix holds
  have enough (test : Nat → Bool) : M.countP test ≤ (case.columns ++ case.live).countP test :=
    countP_le_of_subset matrix.nodup fun u hu passes => ⟨List.mem_append.2 <|
      Classical.or_iff_not_imp_left.2 fun fresh => valid.live u ⟨M, matrix, holds, hu, fresh⟩, passes⟩
  have := matrix.inner ▸ enough (!S.outer ·); have := matrix.outer ▸ enough S.outer
  simp only [Case.tooFew, Bool.or_eq_true, decide_eq_true_eq] at few
  omega

theorem Shape.Closed.image (closed : S.Closed source) (h : S.inverse places source target = .ok map) :
    S.Closed target := fun _ matrix holds =>
  have ⟨keeps, onto⟩ := S.inverse_ok h
  closed _ (matrix.map keeps) (onto.trans (List.map_subset _ holds))

theorem Shape.Possible.image (possible : S.Possible columns u) (h : S.inverse places columns columns = .ok map) :
    S.Possible columns (linearMap map.back u) := by
  obtain ⟨M, matrix, holds, hu, fresh⟩ := possible
  obtain ⟨keeps, onto⟩ := S.inverse_ok h
  refine ⟨_, matrix.map keeps, onto.trans (List.map_subset _ holds), List.mem_map_of_mem hu, fun old => ?_⟩
  obtain ⟨v, hv, eq⟩ := List.mem_map.1 (onto old)
  exact fresh (matrix.injective keeps v (holds hv) u hu eq ▸ hv)

end AnovaVerify.NoCode
