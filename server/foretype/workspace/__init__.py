"""The only door for the user's text, so that what is private is kept out in one place."""
