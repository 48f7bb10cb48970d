import AnovaVerify.Math.Learns
import AnovaVerify.Proofs.Queries.Answers
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Adaptive.DecisionTree
namespace AnovaVerify.Adaptive

theorem and_bit_eq_zero (x i : Nat) : (x &&& 1 <<< i == 0) = !x.testBit i := by
  rw [Bool.eq_iff_iff, beq_iff_eq, Nat.eq_iff_testBit_eq, Nat.one_shiftLeft]
  simp only [Nat.testBit_and, Nat.testBit_two_pow]
  exact ⟨fun h => by simpa using h i, by grind⟩

theorem runTree_ok {points : List Nat} {members : List Poly} {table : Array Nat}
    (same : table.toList = members.map (answers points.toArray))
    (h : runTree nodes n points.length room node table = .ok depth) :
    Learns (· ∈ points) depth (· ∈ members) := by
  induction room using Nat.strongRecOn generalizing node depth members table with | _ room ih =>
  have size : table.size = members.length := by simpa using congrArg List.length same
  have few (le : members.length ≤ 1) : Learns (· ∈ points) depth (· ∈ members) :=
    match members, le with
    | [], _ | [_], _ => .done (by simp +contextual)
  unfold runTree at h
  split at h
  · exact few (by have := Array.isEmpty_iff_size_eq_zero.1 ‹_›; omega)
  split at h
  · exact few (by simp at h; omega)
  obtain _ | room := room <;> simp only [reject_ok, bind_ok, require_ok, pure_ok, exists_unit] at h
  obtain ⟨lt, afterZero, zero, afterOne, one, rfl⟩ := h
  generalize nodes[node - 1]! = place at *
  have bit (f) : (answers points.toArray f).testBit place = value f points[place] := by
    simp [answers, testBit_maskOf, lt]
  refine .ask points[place] (List.getElem_mem lt) fun v => ?_
  cases v
  · refine ((ih room (by omega) (members := members.filter (!value · points[place])) ?_ zero).mono
      (by omega)).subset (by simp)
    simp only [Array.toList_filter, same, List.filter_map, Function.comp_def, and_bit_eq_zero, bit]
  · refine ((ih room (by omega) (members := members.filter (value · points[place])) ?_ one).mono
      (by omega)).subset (by simp)
    simp only [Array.toList_filter, same, List.filter_map, Function.comp_def, bne, and_bit_eq_zero,
      bit, Bool.not_not]

theorem decisionTree_sound : (decisionTree F allowed).Shows (IsUpper (Adaptive F allowed)) := by
  intro proof depth accepted
  simp only [decisionTree, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨points, -, usable, nodes, -, -, -, -, ran⟩ := accepted
  exact ⟨depth, Nat.le_refl _, adaptive_iff.2 <|
    ((runTree_ok (F.answers_eq _) ran).widen (allUsable_ok usable)).subset fun _ => F.mem_members.2⟩

end AnovaVerify.Adaptive
