import AnovaVerify.Proofs.Columns.Marks
import AnovaVerify.Proofs.Queries.Answers
import AnovaVerify.Proofs.Queries.Lists
/-! From a plan to a matrix on whose rows the members have distinct answers. -/
namespace AnovaVerify.Columns
variable {F : Family} {n : Nat} {row : Nat → Nat} {terms : List Nat}

/-- Each two members differ at one of the points `row 0`, …, `row (n - 1)`. -/
def Separates (F : Family) (n : Nat) (row : Nat → Nat) : Prop :=
  ∀ f g, F.Member f → F.Member g → (∀ r < n, value f (row r) = value g (row r)) → f = g

/-- Delete `2 * errors` points of a short plan, and fill it up with copies of `spare`. -/
theorem exists_rows {size errors : Nat} (plan : OneShot F allowed errors size)
    (short : size ≤ n + 2 * errors) (spare : Nat) :
    ∃ row, Separates F n row ∧ ∀ r, row r = spare ∨ Usable F.d allowed (row r) := by
  obtain ⟨points, -, usable, rfl, identifies⟩ := plan
  refine ⟨(points[·]?.getD spare), fun f g hf hg same => Classical.byContradiction fun ne => ?_, by grind⟩
  have far := identifies f g hf hg ne
  rw [← List.take_append_drop n points, List.countP_append, List.countP_eq_zero.2, Nat.zero_add] at far
  · have := Nat.lt_of_lt_of_le far List.countP_le_length
    rw [List.length_drop] at this; omega
  · intro x hx
    obtain ⟨r, lt, rfl⟩ := List.mem_take_iff_getElem.1 hx
    simpa [show r < points.length by omega] using same r (by omega)

/-- The values of a polynomial on the rows. -/
def values (n : Nat) (row : Nat → Nat) (f : Poly) : Nat := tabulate (fun r => value f (row r)) 0 n

/-- The vector of a monomial. -/
def vector (n : Nat) (row : Nat → Nat) (m : Nat) : Nat := values n row [m]

theorem testBit_values : (values n row f).testBit r = (decide (r < n) && value f (row r)) := by
  simp [values, testBit_tabulate]

theorem testBit_vector : (vector n row m).testBit r = (decide (r < n) && covers (row r) m) := by
  simp [vector, testBit_values, value_cons]

theorem values_lt : values n row f < 2 ^ n :=
  Nat.lt_pow_two_of_testBit _ fun i hi => by simp [testBit_values]; omega

theorem vector_zero : vector n row 0 = 2 ^ n - 1 :=
  Nat.eq_of_testBit_eq (by simp [testBit_vector, covers])

theorem vector_or (a b : Nat) : vector n row (a ||| b) = vector n row a &&& vector n row b :=
  Nat.eq_of_testBit_eq fun r => Bool.eq_iff_iff.2 (by simp [testBit_vector, covers_iff]; grind)

theorem sums_vectors (terms : List Nat) (most : Nat) :
    (sums (terms.map (vector n row)) most).Perm ((choices terms most).map (values n row)) := by
  have nil : values n row [] = 0 := Nat.eq_of_testBit_eq (by simp [testBit_values])
  have cons (m f) : values n row (m :: f) = vector n row m ^^^ values n row f :=
    Nat.eq_of_testBit_eq (by simp [testBit_values, testBit_vector, value_cons, Bool.and_xor_distrib_left])
  induction terms generalizing most with
  | nil => simp [sums, combinations, choices, nil]
  | cons m terms ih =>
    obtain _ | most := most
    · simp [sums, combinations, choices, nil]
    · simpa [sums, combinations, choices, Function.comp_def, cons] using
        List.perm_append_comm.trans ((ih (most + 1)).append ((ih most).map (vector n row m ^^^ ·)))

/-- The sums of few distinct allowed monomials have distinct answers. -/
theorem Separates.nodup (h : Separates F n row) (nodup : terms.Nodup) (allowed : ∀ m ∈ terms, F.Allows m) :
    (sums (terms.map (vector n row)) F.most).Nodup := by
  have perm {f : Poly} (sub : f.Sublist terms) : (rising f).Perm f :=
    (List.perm_ext_iff_of_nodup (nodup_of_rising (rising_rising f)) (nodup.sublist sub)).2 fun _ => mem_rising
  have member {f} (hf : f ∈ choices terms F.most) : F.Member (rising f) :=
    have ⟨sub, short⟩ := mem_choices.1 hf
    F.member_iff.2 ⟨F.sublist_terms.2 ⟨rising_rising f, fun m hm => allowed m (sub.subset (mem_rising.1 hm))⟩,
      (perm sub).length_eq ▸ short⟩
  have recover {f : Poly} (sub : f.Sublist terms) : f = terms.filter (· ∈ rising f) := by
    have part := sub.filter (· ∈ rising f)
    rw [List.filter_eq_self.2 (by simp)] at part
    exact part.eq_of_length_le (List.Nodup.length_le_of_subset (nodup.filter _) fun m => by simp)
  refine (sums_vectors ..).symm.nodup (nodup_map (nodup_choices nodup _) fun f hf g hg eq => ?_)
  have subF := (mem_choices.1 hf).1; have subG := (mem_choices.1 hg).1
  have same := h _ _ (member hf) (member hg) fun r lt => by
    rw [value_perm (perm subF), value_perm (perm subG)]
    simpa [testBit_values, lt] using congrArg (·.testBit r) eq
  rw [recover subF, same, ← recover subG]

theorem Separates.volume_le (h : Separates F n row) (nodup : terms.Nodup)
    (allowed : ∀ m ∈ terms, F.Allows m) : volume terms.length (F.most + 1) ≤ 2 ^ n := by
  have once := (sums_vectors ..).nodup (h.nodup nodup allowed)
  simpa [length_choices] using once.length_le_of_subset (l₂ := List.range (2 ^ n))
    (List.forall_mem_map.2 fun _ _ => List.mem_range.2 values_lt)

/-- Distinct monomials that are members have distinct vectors. -/
theorem Separates.nodup_vectors (h : Separates F n row) (nodup : terms.Nodup)
    (member : ∀ m ∈ terms, F.Member [m]) : (terms.map (vector n row)).Nodup :=
  nodup_map nodup fun a ha b hb eq => List.singleton_inj.1 <| h _ _ (member a ha) (member b hb) fun r lt => by
    simpa [vector, testBit_values, lt] using congrArg (·.testBit r) eq

end AnovaVerify.Columns
