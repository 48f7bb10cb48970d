import AnovaVerify.Rules.Identifies
set_option linter.unusedVariables false
namespace AnovaVerify.Identifies

theorem provedRules_sound (sound : Checker.Sound sub) :
    (provedRules sub F points errors).Shows fun _ => Identifies F points errors :=
  Table.nil

theorem refutedRules_sound (sound : Checker.Sound sub) :
    (refutedRules sub F points errors).Shows fun _ => ¬ Identifies F points errors :=
  Table.nil

end AnovaVerify.Identifies
