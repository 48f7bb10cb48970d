import AnovaVerify.Check
import AnovaVerify.Proofs.Adaptive
import AnovaVerify.Proofs.BallWeight
import AnovaVerify.Proofs.CssDistance
import AnovaVerify.Proofs.Identifies
import AnovaVerify.Proofs.NoCode
import AnovaVerify.Proofs.NoFunction
import AnovaVerify.Proofs.NullWeight
import AnovaVerify.Proofs.OddCover
import AnovaVerify.Proofs.OneShot
import AnovaVerify.Proofs.TableAdaptive
import AnovaVerify.Proofs.TableIdentifies
import AnovaVerify.Proofs.TablePlan
import AnovaVerify.Proofs.WorstOddCover
namespace AnovaVerify

theorem dispatch_sound (sound : Checker.Sound sub) : (dispatch sub).Sound where
  lower {q} := match q with
    | .nullWeight .. => (NullWeight.lowerRules_sound sound).apply
    | .cssDistance .. => (CssDistance.lowerRules_sound sound).apply
    | .ballWeight .. => (BallWeight.lowerRules_sound sound).apply
    | .oddCover .. => (OddCover.lowerRules_sound sound).apply
    | .worstOddCover .. => (WorstOddCover.lowerRules_sound sound).apply
    | .oneShot .. => (OneShot.lowerRules_sound sound).apply
    | .adaptive .. => (Adaptive.lowerRules_sound sound).apply
    | .tablePlan .. => (TablePlan.lowerRules_sound sound).apply
    | .tableAdaptive .. => (TableAdaptive.lowerRules_sound sound).apply
  upper {q} := match q with
    | .nullWeight .. => (NullWeight.upperRules_sound sound).apply
    | .cssDistance .. => (CssDistance.upperRules_sound sound).apply
    | .ballWeight .. => (BallWeight.upperRules_sound sound).apply
    | .oddCover .. => (OddCover.upperRules_sound sound).apply
    | .worstOddCover .. => (WorstOddCover.upperRules_sound sound).apply
    | .oneShot .. => (OneShot.upperRules_sound sound).apply
    | .adaptive .. => (Adaptive.upperRules_sound sound).apply
    | .tablePlan .. => (TablePlan.upperRules_sound sound).apply
    | .tableAdaptive .. => (TableAdaptive.upperRules_sound sound).apply
  proved {q} := match q with
    | .identifies .. => (Identifies.provedRules_sound sound).apply
    | .tableIdentifies .. => (TableIdentifies.provedRules_sound sound).apply
    | .noFunction .. => (NoFunction.provedRules_sound sound).apply
    | .noCode .. => (NoCode.provedRules_sound sound).apply
  refuted {q} := match q with
    | .identifies .. => (Identifies.refutedRules_sound sound).apply
    | .tableIdentifies .. => (TableIdentifies.refutedRules_sound sound).apply
    | .noFunction .. => (NoFunction.refutedRules_sound sound).apply
    | .noCode n k distance dual => (Table.nil (claim := fun _ => ¬ NoCode n k distance dual)).apply

theorem checker_sound : ∀ depth, (checker depth).Sound
  | 0 => by constructor <;> simp [checker, Rule.Shows]
  | depth + 1 => dispatch_sound (checker_sound depth)

theorem checkEvidence_sound (accepted : checkEvidence statement evidence = .ok u) :
    statement.Holds := by
  have sound := checker_sound 200
  cases statement <;> simp only [checkEvidence, bind_ok, require_ok, exists_unit] at accepted
  case between q lower upper =>
    obtain ⟨-, -, -, -, _, high, rfl, low, found, rfl⟩ := accepted
    refine ⟨?_, ?_⟩
    · cases low with
      | none => simp
      | some b => exact (Json.get?_ok found).elim fun _ => sound.lower
    · rintro b rfl
      exact (Json.get?_ok high).elim fun _ => sound.upper
  case proved => exact (Json.get_ok accepted.2).elim fun _ => sound.proved
  case refuted => exact (Json.get_ok accepted.2).elim fun _ => sound.refuted

end AnovaVerify
