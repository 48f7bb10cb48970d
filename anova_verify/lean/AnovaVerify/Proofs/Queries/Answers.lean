import AnovaVerify.Math.Family
import AnovaVerify.Rules.Queries.Answers
namespace AnovaVerify

theorem testBit_tabulate (bit : Nat → Bool) (start count i : Nat) :
    (tabulate bit start count).testBit i = (decide (i < count) && bit (start + i)) := by
  fun_induction tabulate bit start count generalizing i with
  | case1 => rw [Nat.testBit_bool_toNat]; grind
  | case2 start count _ high low =>
    rw [Nat.testBit_or, Nat.testBit_shiftLeft, high, low]; grind

theorem testBit_maskOf (test : Nat → Bool) (items : Array Nat) (i : Nat) :
    (maskOf test items).testBit i = items[i]?.any test := by
  rw [maskOf, testBit_tabulate]; by_cases h : i < items.size <;> simp [h]

theorem maskOf_lt (test : Nat → Bool) (items : Array Nat) : maskOf test items < 2 ^ items.size :=
  Nat.lt_pow_two_of_testBit _ fun i hi => by simp [testBit_maskOf, hi]

theorem ones_maskOf (test : Nat → Bool) (items : Array Nat) :
    ones items.size (maskOf test items) = items.toList.countP test := by
  have listed : items.toList = (List.range items.size).map (items[·]!) :=
    List.ext_getElem (by simp) (by simp +contextual)
  rw [listed, List.countP_map]
  exact List.countP_congr fun i hi => by simp [testBit_maskOf, List.mem_range.1 hi]

theorem maskOf_and (p q : Nat → Bool) (items : Array Nat) :
    maskOf p items &&& maskOf q items = maskOf (fun x => p x && q x) items :=
  Nat.eq_of_testBit_eq fun i => by
    simp only [Nat.testBit_and, testBit_maskOf]; cases items[i]? <;> rfl

theorem maskOf_xor (p q : Nat → Bool) (items : Array Nat) :
    maskOf p items ^^^ maskOf q items = maskOf (fun x => p x ^^ q x) items :=
  Nat.eq_of_testBit_eq fun i => by
    simp only [Nat.testBit_xor, testBit_maskOf]; cases items[i]? <;> rfl

@[simp] theorem answers_nil (points : Array Nat) : answers points [] = 0 :=
  Nat.eq_of_testBit_eq fun i => by rw [answers, testBit_maskOf]; cases points[i]? <;> simp

theorem answers_cons (points : Array Nat) (m : Nat) (f : Poly) :
    answers points (m :: f) = answers points [m] ^^^ answers points f := by
  simp only [answers, maskOf_xor, ← value_append]; rfl

theorem pushSums_eq (points : Array Nat) (terms : List Nat) (most sum : Nat) (found : Array Nat) :
    (pushSums (terms.map fun m => answers points [m]) most sum found).toList =
      found.toList ++ (choices terms most).map (sum ^^^ answers points ·) := by
  induction terms generalizing most sum found with
  | nil => simp [pushSums, choices]
  | cons m terms ih =>
    cases most with
    | zero => simp [pushSums, choices]
    | succ most =>
      simp only [List.map_cons, pushSums, ih, choices, List.map_append, List.append_assoc, List.map_map]
      congr 3; funext f; rw [Function.comp, answers_cons points m f, Nat.xor_assoc]

theorem Family.answers_eq (F : Family) (points : Array Nat) :
    (F.answers points).toList = F.members.map (AnovaVerify.answers points) := by
  simp [Family.answers, pushSums_eq, Family.members]

end AnovaVerify
