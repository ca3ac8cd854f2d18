"""How often suggestions are right, and what each source of context adds."""
