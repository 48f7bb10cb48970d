"""Binary linear codes: good ones, and proofs that there is no better one."""
