import AnovaVerify.Read.Statement
import AnovaVerify.Rules.Adaptive
import AnovaVerify.Rules.BallWeight
import AnovaVerify.Rules.CssDistance
import AnovaVerify.Rules.Identifies
import AnovaVerify.Rules.NoCode
import AnovaVerify.Rules.NoFunction
import AnovaVerify.Rules.NullWeight
import AnovaVerify.Rules.OddCover
import AnovaVerify.Rules.OneShot
import AnovaVerify.Rules.TableAdaptive
import AnovaVerify.Rules.TableIdentifies
import AnovaVerify.Rules.TablePlan
import AnovaVerify.Rules.WorstOddCover
/-! The checker: each proof goes to the rule that it names, in the table for its question. -/
namespace AnovaVerify

/-- One level of rules, whose derived questions go to `sub`. -/
def dispatch (sub : Checker) : Checker where
  lower
    | .nullWeight c => (NullWeight.lowerRules sub c).apply
    | .cssDistance length hx hz => (CssDistance.lowerRules sub length hx hz).apply
    | .ballWeight d ball => (BallWeight.lowerRules sub d ball).apply
    | .oddCover d sets => (OddCover.lowerRules sub d sets).apply
    | .worstOddCover d most => (WorstOddCover.lowerRules sub d most).apply
    | .oneShot F allowed errors => (OneShot.lowerRules sub F allowed errors).apply
    | .adaptive F allowed => (Adaptive.lowerRules sub F allowed).apply
    | .tablePlan T errors repeats => (TablePlan.lowerRules sub T errors repeats).apply
    | .tableAdaptive T errors => (TableAdaptive.lowerRules sub T errors).apply
  upper
    | .nullWeight c => (NullWeight.upperRules sub c).apply
    | .cssDistance length hx hz => (CssDistance.upperRules sub length hx hz).apply
    | .ballWeight d ball => (BallWeight.upperRules sub d ball).apply
    | .oddCover d sets => (OddCover.upperRules sub d sets).apply
    | .worstOddCover d most => (WorstOddCover.upperRules sub d most).apply
    | .oneShot F allowed errors => (OneShot.upperRules sub F allowed errors).apply
    | .adaptive F allowed => (Adaptive.upperRules sub F allowed).apply
    | .tablePlan T errors repeats => (TablePlan.upperRules sub T errors repeats).apply
    | .tableAdaptive T errors => (TableAdaptive.upperRules sub T errors).apply
  proved
    | .identifies F points errors => (Identifies.provedRules sub F points errors).apply
    | .tableIdentifies T asked errors => (TableIdentifies.provedRules sub T asked errors).apply
    | .noFunction c => (NoFunction.provedRules sub c).apply
    | .noCode n k distance dual => (NoCode.provedRules sub n k distance dual).apply
  refuted
    | .identifies F points errors => (Identifies.refutedRules sub F points errors).apply
    | .tableIdentifies T asked errors => (TableIdentifies.refutedRules sub T asked errors).apply
    | .noFunction c => (NoFunction.refutedRules sub c).apply
    | .noCode .. => Table.apply []

/-- Checks proofs that are nested at most this deep. -/
def checker : Nat → Checker
  | 0 =>
    let stop {Q α} (_ : Q) (_ : Json) : Result α := lacks "limit" "proofs nested too deep"
    ⟨stop, stop, stop, stop⟩
  | depth + 1 => dispatch (checker depth)

/-- Accepts if the evidence proves exactly this statement. -/
def checkEvidence (statement : Statement) (evidence : Json) : Result Unit := do
  let rules := checker 200
  match statement with
  | .between q lower upper =>
    evidence.onlyKeys ["lower", "upper"]
    require (!(← evidence.fields).isEmpty) "there is none, so nothing is proved"
    let high ← evidence.get? "upper" (rules.upper q)
    require (high = upper) s!"it proves the upper bound {showBound high}, not {showBound upper}"
    let low := (← evidence.get? "lower" (rules.lower q)).getD (some 0)
    require (low = lower) s!"it proves the lower bound {showBound low}, not {showBound lower}"
  | .proved q =>
    evidence.onlyKeys ["proved"]
    evidence.get "proved" (rules.proved q)
  | .refuted q =>
    evidence.onlyKeys ["refuted"]
    evidence.get "refuted" (rules.refuted q)

/-- The statement of a certificate, if its evidence proves it. -/
def check (file : ByteArray) : Result Statement := do
  let certificate ← Json.parse file
  let statement ← Reader.statement certificate
  certificate.get "evidence" (checkEvidence statement)
  return statement

/-- Whether the evidence in this certificate proves the given statement. -/
def proves (certificate : String) (statement : Statement) : Bool :=
  (Json.parse certificate.toUTF8 >>= (·.get "evidence" (checkEvidence statement))).isOk

end AnovaVerify
