import AnovaVerify.Sound
import AnovaVerify.Read.Packed
