"""Runs a request, from a place in a document to an edit that fits there."""
