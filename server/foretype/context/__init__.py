"""The sources of wishes, one in each file. A source only proposes."""
