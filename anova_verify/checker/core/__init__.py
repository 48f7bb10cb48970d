"""The certificate format, the table of rules, and the rules that follow supplied evidence."""
