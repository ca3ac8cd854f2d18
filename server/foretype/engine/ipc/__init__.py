"""One engine process for each model, which all of a user's editors and commands join."""
