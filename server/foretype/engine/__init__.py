"""The model, behind the small interface in `interface.py`."""
