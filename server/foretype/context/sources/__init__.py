"""The sources of context, each named as the `sources` setting names it. A source only proposes."""
