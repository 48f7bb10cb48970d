import AnovaVerify.Rules.Tables.Game
import AnovaVerify.Proofs.Codes.InformationSets
/-! What a learner can and cannot win, and the counting bound. -/
namespace AnovaVerify.Tables
open List
variable {T : Answers} {state : State} {S : Symbols}

abbrev livesAfter (T : Answers) (lives : Nat → Nat) (q symbol m : Nat) : Nat :=
  if T.answer m q = symbol then lives m else lives m - 1

theorem wins_of_settled (h : T.Settled lives) : T.Wins n lives := by
  cases n; exact h; exact .inl h

theorem wins_mono (h : T.Wins n lives) (longer : n ≤ k)
    (fewer : ∀ m < T.members, other m ≤ lives m) :
    T.Wins k other := by
  have settled {lives other : Nat → Nat} (fewer : ∀ m < T.members, other m ≤ lives m)
    (h : T.Settled lives) :
      T.Settled other := fun a ha b hb _ _ => h a ha b hb (by grind) (by grind)
  induction n generalizing k lives other with
  | zero => exact wins_of_settled (settled fewer h)
  | succ n ih =>
    obtain done | ⟨q, hq, next⟩ := h
    · exact wins_of_settled (settled fewer done)
    obtain _ | k := k; omega
    exact .inr ⟨q, hq, fun symbol => ih (next symbol) (by omega) (by grind)⟩

/-- A one-shot plan is an adaptive learner too. -/
theorem adaptive_of_plan (h : TablePlan T errors repeats n) : TableAdaptive T errors n := by
  obtain ⟨asked, inside, -, rfl, parts⟩ := h
  suffices ∀ lives : Nat → Nat, (∀ a < T.members, ∀ b < T.members,
    a ≠ b → 0 < lives a → 0 < lives b →
      lives a + lives b ≤ 1 + asked.countP fun q => T.answer a q != T.answer b q) →
        T.Wins asked.length lives from
    this _ fun a ha b hb ne _ _ => by have := parts a ha b hb ne; omega
  clear parts
  induction asked with
  | nil => exact fun lives h a ha b hb _ _ => by have := h a ha b hb; grind
  | cons q asked ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 inside
    refine fun lives h => .inr ⟨q, first, fun symbol => ih others _ fun a ha b hb ne => ?_⟩
    have := h a ha b hb ne
    simp only [countP_cons] at this
    grind

theorem not_wins_of_alike (ha : a < T.members) (hb : b < T.members) (ne : a ≠ b)
    (alike : ∀ q < T.queries, T.answer a q = T.answer b q) (alive : 0 < lives a ∧ 0 < lives b) :
    ¬ T.Wins n lives := by
  induction n generalizing lives with
  | zero => exact fun h => ne (h a ha b hb alive.1 alive.2)
  | succ n ih =>
    rintro (h | ⟨q, hq, next⟩)
    · exact ne (h a ha b hb alive.1 alive.2)
    · exact ih (by simpa [alike q hq] using alive) (next (T.answer b q))

/-- The state lists members that are alive, each once, with no more lives than it has. -/
structure Under (T : Answers) (state : State) (lives : Nat → Nat) : Prop where
  once : state.Pairwise (·.1 ≠ ·.1)
  alive : ∀ entry ∈ state, entry.1 < T.members ∧ 0 < entry.2 ∧ entry.2 ≤ lives entry.1

theorem under_start : Under T (start T errors) fun _ => errors + 1 :=
  ⟨pairwise_map.2 nodup_range, by simp [start]⟩

theorem Under.after (h : Under T state lives) :
    Under T (state.after T q symbol) (livesAfter T lives q symbol) := by
  refine ⟨pairwise_filterMap.2 (h.once.imp (by grind)), fun entry member => ?_⟩
  obtain ⟨old, listed, made⟩ := mem_filterMap.1 member
  have := h.alive old listed
  grind

theorem Under.short (h : Under T state lives) (settled : T.Settled lives) : state.length ≤ 1 := by
  match state with
  | [] | [_] => simp
  | a :: b :: _ =>
    have ha := h.alive a (by simp)
    have hb := h.alive b (by simp)
    exact absurd
      (settled _ ha.1 _ hb.1 (by omega) (by omega)) (rel_of_pairwise_cons h.once (by simp))

structure Symbols.Fit (S : Symbols) (T : Answers) : Prop where
  pos : 0 < S.arity
  each : ∀ q < T.queries, S.given[q]! ≠ [] ∧ distinct S.padded[q]! ∧ S.padded[q]!.length = S.arity ∧
    ∀ m < T.members, T.answer m q ∈ S.given[q]! ∧ T.answer m q ∈ S.padded[q]!

theorem Symbols.of_ok (ok : Symbols.of T = .ok S) : S.Fit T := by
  simp only [of, bind_ok, require_ok, pure_ok, mem_range] at ok
  obtain ⟨_, fit, rfl⟩ := ok
  exact ⟨fit.1, fit.2⟩

theorem volumes_succ (h : l ≤ most) : (volumes arity most (n + 1))[l]! =
    (volumes arity most n)[l]! + (arity - 1) * (volumes arity most n)[l - 1]! := by
  rw [volumes, getElem!_pos _ _ (by simp; omega), Array.getElem_ofFn]

theorem volumes_past (h : most < l) : (volumes arity most n)[l]! = 0 := by
  cases n <;> rw [volumes, getElem!_neg _ _ (by simp; omega)] <;> rfl

theorem volumes_dead : (volumes arity most n)[0]! = 0 := by
  induction n with
  | zero => simp [volumes]
  | succ n ih => simp [volumes_succ, ih]

theorem volumes_le {l : Nat} (pos : 0 < arity) : (volumes arity most n)[l]! ≤ arity ^ n := by
  induction n generalizing l with
  | zero => by_cases h : l < most + 1 <;> simp [volumes, h]; omega
  | succ n ih =>
    obtain h | h := Nat.lt_or_ge most l
    · simp [volumes_past h]
    obtain _ | k := arity; omega
    rw [volumes_succ h, Nat.pow_succ, Nat.mul_succ, Nat.mul_comm _ k, Nat.add_comm]
    exact Nat.add_le_add (Nat.mul_le_mul_left _ ih) ih

theorem sum_but_one {symbols : List Nat} (nodup : symbols.Nodup) (member : s ∈ symbols) :
    (symbols.map fun symbol => if s = symbol then a else b).sum = a + (symbols.length - 1) * b := by
  have others : (symbols.erase s).map (fun symbol => if s = symbol then a else b) =
      (symbols.erase s).map fun _ => b :=
    map_congr_left fun t ht => if_neg (nodup.mem_erase_iff.1 ht).1.symm
  rw [((perm_cons_erase member).map _).sum_nat, map_cons, others]
  simp [map_const', member]

theorem volume_le (fit : S.Fit T) (wins : T.Wins n lives) (under : Under T state lives) :
    (state.map ((volumes S.arity most n)[·.2]!)).sum ≤ S.arity ^ n := by
  have settled {n state lives} (under : Under T state lives) (done : T.Settled lives) :
      (state.map ((volumes S.arity most n)[·.2]!)).sum ≤ S.arity ^ n := by
    match state, under.short done with
    | [], _ => simp
    | [_], _ => simpa using volumes_le fit.pos
  induction n generalizing state lives with
  | zero => exact settled under wins
  | succ n ih =>
    obtain done | ⟨q, hq, next⟩ := wins
    · exact settled under done
    obtain ⟨-, nodup, size, listed⟩ := fit.each q hq
    let part (state : State) symbol :=
      ((state.after T q symbol).map ((volumes S.arity most n)[·.2]!)).sum
    have each (l : List Nat) : (l.map (part state)).sum ≤ S.arity ^ n * l.length := by
      induction l with
      | nil => simp
      | cons symbol l sum =>
        have : part state symbol ≤ _ := ih (next symbol) under.after
        rw [map_cons, sum_cons, length_cons, Nat.mul_succ]; omega
    refine Nat.le_trans ?_ (size ▸ each S.padded[q]! :)
    have inside entry member := (under.alive entry member).1
    clear each under
    induction state with
    | nil => simp
    | cons entry state sum =>
      obtain ⟨first, others⟩ := forall_mem_cons.1 inside
      have split : part (entry :: state) = fun symbol => (if T.answer entry.1 q = symbol
          then (volumes S.arity most n)[entry.2]! else (volumes S.arity most n)[entry.2 - 1]!) + part state symbol := by
        funext symbol
        by_cases same : T.answer entry.1 q = symbol <;> by_cases spare : 1 < entry.2 <;>
          simp [part, State.after, same, spare, show ¬ 1 < entry.2 →
            entry.2 - 1 = 0 by omega, volumes_dead]
      rw [split, Codes.sum_map_add, sum_but_one (Codes.distinct_nodup nodup) (listed _ first).2,
        size,
        map_cons, sum_cons]
      refine Nat.add_le_add ?_ (sum others)
      obtain h | h := Nat.lt_or_ge most entry.2
      · simp [volumes_past h]
      · exact Nat.le_of_eq (volumes_succ h)

theorem counted_le (fit : S.Fit T) (wins : T.Wins n lives) (under : Under T state lives)
    (h : k ≤ n) :
    state.counted S.arity most tries k ≤ n := by
  induction tries generalizing k with
  | zero => exact h
  | succ tries ih =>
    simp only [State.counted]; split
    · exact h
    · exact ih (Nat.lt_of_le_of_ne h fun same => ‹¬ _› (same ▸ volume_le fit wins under))

theorem counting_sound : (counting T errors).Shows (IsLower (TableAdaptive T errors)) := by
  intro _ _ ok
  simp only [counting, bind_ok, pure_ok] at ok
  obtain ⟨_, -, S, fit, rfl⟩ := ok
  exact isLower_some.2 fun n wins => counted_le (Symbols.of_ok fit) wins under_start (Nat.zero_le _)

end AnovaVerify.Tables
