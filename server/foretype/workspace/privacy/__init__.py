"""What no model may see: files that are excluded or hold secrets, and the secrets in any other file."""
