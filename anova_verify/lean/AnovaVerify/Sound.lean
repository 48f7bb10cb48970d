import AnovaVerify.Proofs.Check
/-! The whole promise. `Spec.lean` says what it means for a statement to hold. -/
namespace AnovaVerify

/-- If the checker accepts a file, the statement that it returns is true. -/
theorem sound (file : ByteArray) (statement : Statement) (accepted : check file = .ok statement) :
    statement.Holds := by
  simp only [check, bind_ok, pure_ok] at accepted
  obtain ⟨_, -, _, -, _, checked, rfl⟩ := accepted
  exact (Json.get_ok checked).elim fun _ => checkEvidence_sound

/-- The same for a statement that is written in Lean, as `export --lean` does. -/
theorem proves_sound (certificate : String) {statement : Statement}
    (accepted : proves certificate statement = true) : statement.Holds := by
  unfold proves at accepted
  generalize checked : (_ >>= _ : Result Unit) = result at accepted
  obtain _ | _ := result
  · cases accepted
  · obtain ⟨_, -, checked⟩ := bind_ok.1 checked
    exact (Json.get_ok checked).elim fun _ => checkEvidence_sound

-- The build fails unless they rest on Lean's three standard axioms alone.
/-- info: 'AnovaVerify.sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms sound

/-- info: 'AnovaVerify.proves_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms proves_sound

end AnovaVerify
