"""LongCodeZip: cuts code to a budget, keeping what tells the model most about a query."""
