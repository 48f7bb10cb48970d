import AnovaVerify.Check
import AnovaVerify.Write
/-!
`checker FILE…` prints a line of JSON for each file, in order. With `-` it takes the names from
standard input, as a JSON list. It exits with 1 if any is rejected, else 3 if any has no verdict.
-/
open AnovaVerify

def checkFile (path : String) : IO (Result Statement) := do
  match ← (IO.FS.readBinFile path).toBaseIO with
  | .ok file => return check file
  | .error error => return reject (toString error)

def main (arguments : List String) : IO UInt32 := do
  let mut paths := arguments
  if arguments == ["-"] then
    let listed := Json.parse (← (← IO.getStdin).readBinToEnd) >>= Reader.listOf .text
    paths := listed.toOption.getD []
  if paths.isEmpty then
    IO.eprintln "usage: checker FILE…"
    return 2
  let output ← IO.getStdout
  let mut code := 0
  -- The runtime runs as many tasks at once as there are cores, or as LEAN_NUM_THREADS says.
  for task in ← paths.mapM fun path => IO.asTask (checkFile path) do
    let result ← IO.ofExcept task.get
    output.putStrLn (Write.verdict result)
    output.flush
    match result with
    | .ok _ => pure ()
    | .error (.rejected _) => code := 1
    | .error (.lacks ..) => if code == 0 then code := 3
  return code
