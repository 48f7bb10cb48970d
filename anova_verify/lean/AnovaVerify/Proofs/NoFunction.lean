import AnovaVerify.Proofs.NoFunction.Function
import AnovaVerify.Proofs.NoFunction.Lrat
import AnovaVerify.Rules.NoFunction
set_option linter.unusedVariables false
namespace AnovaVerify.NoFunction

theorem provedRules_sound (sound : Checker.Sound sub) :
    (provedRules sub c).Shows fun _ => NoFunction c :=
  Table.cons lrat_sound <|
  Table.nil

theorem refutedRules_sound (sound : Checker.Sound sub) :
    (refutedRules sub c).Shows fun _ => ¬ NoFunction c :=
  Table.cons function_sound <|
  Table.nil

end AnovaVerify.NoFunction
