"""What Foretype knows about programming languages."""
